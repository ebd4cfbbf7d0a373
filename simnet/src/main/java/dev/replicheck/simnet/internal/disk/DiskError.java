package dev.replicheck.simnet.internal.disk;

import java.io.IOException;

/** A system call's failure, in Linux's words. */
public final class DiskError extends IOException {
    private static final long serialVersionUID = 1;

    /** Named as in {@code errno.h}. */
    public enum Errno {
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

        Errno(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }
    }

    private final Errno code;

    public DiskError(Errno code) {
        super(code.text);
        this.code = code;
    }

    public Errno code() {
        return code;
    }
}
