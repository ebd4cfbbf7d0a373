package dev.replicheck.simnet.internal.disk;

import java.io.IOException;

/** A system call's failure, in Linux's words. */
public final class DiskError extends IOException {
    private static final long serialVersionUID = 1;

    /** Named as in {@code errno.h}. */
    public enum Code {
        ENOENT("No such file or directory"),
        EEXIST("File exists"),
        ENOTDIR("Not a directory"),
        EISDIR("Is a directory"),
        ENOTEMPTY("Directory not empty"),
        EINVAL("Invalid argument"),
        ELOOP("Too many levels of symbolic links"),
        EACCES("Permission denied"),
        EROFS("Read-only file system"),
        ENOSPC("No space left on device");

        private final String text;

        Code(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }
    }

    private final Code code;

    public DiskError(Code code) {
        super(code.text);
        this.code = code;
    }

    public Code code() {
        return code;
    }
}
