/* What only a Windows parent can see of the hand-over. Usage: hand_over PATH-OF-NVCC-ARCH
 * This program also plays nvcc, and a server that nvcc starts; the variable ROLE says which. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

enum { PATIENCE_MS = 30000, LINE_SIZE = 4096 };

static const char *program;
static char own_path[MAX_PATH];
static int failures;

static void expect(bool holds, const char *what) {
    printf("%s: %s\n", holds ? "ok" : "FAILED", what);
    failures += !holds;
}

static PROCESS_INFORMATION start(const char *role, const char *path, const char *arguments, HANDLE output) {
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "\"%s\" %s", path, arguments);
    SetEnvironmentVariableA("ROLE", role);
    STARTUPINFOA startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output};
    PROCESS_INFORMATION started;
    if (!CreateProcessA(NULL, line, NULL, NULL, output != NULL, 0, NULL, NULL, &startup, &started)) {
        printf("cannot start %s\n", line);
        exit(1);
    }
    return started;
}

/* A parent that redirects with SetStdHandle leaves such a stream. Wine would make it inheritable on the way.
 */
static void hand_over_a_private_stream(void) {
    SetHandleInformation(GetStdHandle(STD_OUTPUT_HANDLE), HANDLE_FLAG_INHERIT, 0);
    SetEnvironmentVariableA("ROLE", "7");
    const char *words[] = {own_path};
    os_hand_over(&(StrVec){words, 1, 0});
}

static int play(const char *role) {
    if (strcmp(role, "echo") == 0) {
        printf("%s", strstr(GetCommandLineA(), " -c ") + 1);
    } else if (strcmp(role, "start-server") == 0) {
        printf("%lu", (unsigned long)start("server", own_path, "", NULL).dwProcessId);
    } else if (strcmp(role, "private-stream") == 0) {
        hand_over_a_private_stream();
    } else if (strcmp(role, "hang") == 0 || strcmp(role, "server") == 0) {
        printf("%lu", (unsigned long)GetCurrentProcessId());
        fflush(stdout);
        Sleep(2 * PATIENCE_MS);
    } else {
        printf("%s", role);
        return (int)strtoul(role, NULL, 0);
    }
    return 0;
}

typedef struct {
    HANDLE front_end;
    char said[LINE_SIZE];
} Compile;

/* Returns once nvcc has said something. */
static Compile compile(const char *role, const char *arguments) {
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    HANDLE near_end = NULL;
    HANDLE far_end = NULL;
    CreatePipe(&near_end, &far_end, &inherited, 0);
    Compile result = {.front_end = start(role, program, arguments, far_end).hProcess};
    CloseHandle(far_end);
    DWORD count = 0;
    ReadFile(near_end, result.said, LINE_SIZE - 1, &count, NULL);
    CloseHandle(near_end);
    return result;
}

static DWORD exit_code(HANDLE process) {
    DWORD status = 0;
    WaitForSingleObject(process, PATIENCE_MS);
    GetExitCodeProcess(process, &status);
    return status;
}

static HANDLE process_named_by(const Compile *result) {
    return OpenProcess(SYNCHRONIZE | PROCESS_TERMINATE, FALSE, strtoul(result->said, NULL, 10));
}

static void test_status(void) {
    expect(exit_code(compile("0xC0000005", "-c k.cu").front_end) == 0xC0000005, "an exception's code");
    expect(exit_code(compile("0x100", "-c k.cu").front_end) == 0x100, "a status whose low byte is zero");
}

static void test_spelling(void) {
    const char *line =
        "-c -Xcompiler \"/EHsc /W3\" -DCODE=\\\"sm_80,compute_80\\\" \"-IC:\\a b\\\\\" \"\" a&b%PATH%";
    expect(strcmp(compile("echo", line).said, line) == 0, "the usual spellings leave as they came");
    expect(strcmp(compile("echo", "-c \"a\"\"b c\"").said, "-c \"a\\\"b c\"") == 0, "a doubled quote is one");
}

static void test_streams(void) {
    expect(strcmp(compile("private-stream", "-c k.cu").said, "7") == 0, "a stream need not be inheritable");
}

static void test_killing(void) {
    Compile result = compile("hang", "-c k.cu");
    HANDLE nvcc = process_named_by(&result);
    expect(nvcc && WaitForSingleObject(nvcc, 0) == WAIT_TIMEOUT, "nvcc runs");
    TerminateProcess(result.front_end, 1);
    expect(WaitForSingleObject(nvcc, PATIENCE_MS) == WAIT_OBJECT_0, "killing the front end kills nvcc");
}

static void test_servers(void) {
    Compile result = compile("start-server", "-c k.cu");
    expect(exit_code(result.front_end) == 0, "the front end does not wait for a server");
    HANDLE server = process_named_by(&result);
    expect(server && WaitForSingleObject(server, 500) == WAIT_TIMEOUT, "the server outlives the compile");
    TerminateProcess(server, 0);
}

int main(int argc, char **argv) {
    GetModuleFileNameA(NULL, own_path, sizeof own_path);
    const char *role = getenv("ROLE");
    if (role || argc != 2) {
        return role ? play(role) : 2;
    }
    program = argv[1];
    SetEnvironmentVariableA("NVCC_ARCH_NVCC", own_path);
    SetEnvironmentVariableA("CUDAARCHS", NULL);
    test_status();
    test_spelling();
    test_streams();
    test_killing();
    test_servers();
    return failures > 0;
}
