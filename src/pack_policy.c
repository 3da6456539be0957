/* A step of the build: prints the packed form of a YAML file, in hexadecimal. */
#include <stdio.h>

#include "os/os.h"
#include "policy/policy.h"

int main(int argc, char **argv) {
    StrVec arguments = os_start(argc, argv);
    Buf text = {0};
    if (arguments.len != 2 || !file_read(arguments.at[1], YAML_SIZE_LIMIT, &text)) {
        fputs("usage: pack_policy FILE.yaml\n", stderr);
        return 2;
    }
    Diags diags = {0};
    const Node *tree = node_parse(arguments.at[1], buf_text(&text), text.len, &diags);
    if (!tree) {
        fprintf(stderr, "%s\n", diags.kept.at[0]->message);
        return 1;
    }
    Buf packed = {0};
    node_pack(tree, &packed);
    for (size_t i = 0; i < packed.len; i++) {
        printf("%02x", (unsigned char)packed.at[i]);
    }
    return fflush(stdout) != 0;
}
