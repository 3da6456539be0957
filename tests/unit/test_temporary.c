#include "check.h"
#include "os/os.h"

static void put_temporary_files_in(const char *folder) {
    os_setenv("TMPDIR", folder);
    os_setenv("TMP", folder);
}

static void a_private_file_is_read_at_offsets_and_leaves_nothing(const char *folder) {
    OsTemporary spool;
    char bytes[4] = {0};
    CHECK(os_make_temporary(OS_TEMPORARY_PRIVATE, &spool) && !spool.path);
    CHECK(os_append(spool.file, "abc", 3) && os_append(spool.file, "def", 3));
    CHECK(os_read_at(spool.file, 2, bytes, 3));
    CHECK_TEXT(bytes, "cde");
    CHECK(!os_read_at(spool.file, 4, bytes, 3));
    os_close(spool.file);
    CHECK(tree_names(folder).len == 0);
}

static void a_shared_file_is_read_by_its_path_once_it_is_closed(void) {
    OsTemporary options;
    Buf content = {0};
    CHECK(os_make_temporary(OS_TEMPORARY_SHARED, &options) && os_append(options.file, "-DX", 3));
    os_close(options.file);
    CHECK(file_read(options.path, 100, &content));
    CHECK_TEXT(buf_text(&content), "-DX");
}

static void no_kind_is_made_in_a_missing_folder(void) {
    for (int kind = OS_TEMPORARY_PRIVATE; kind <= OS_TEMPORARY_FOLDER; kind++) {
        OsTemporary temporary;
        CHECK(!os_make_temporary((OsTemporaryKind)kind, &temporary) && !temporary.file && !temporary.path);
    }
}

int main(void) {
    OsTemporary folder;
    CHECK(os_make_temporary(OS_TEMPORARY_FOLDER, &folder) && os_stat(folder.path).kind == OS_FOLDER);
    put_temporary_files_in(folder.path);
    a_private_file_is_read_at_offsets_and_leaves_nothing(folder.path);
    a_shared_file_is_read_by_its_path_once_it_is_closed();
    CHECK(tree_remove(folder.path));
    no_kind_is_made_in_a_missing_folder();
    return check_status();
}
