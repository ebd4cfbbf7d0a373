package dev.replicheck.runtime.reflect;

/** A file or an edit was refused. The message reads {@code file:line: path: reason}, with the parts that apply. */
public final class InvalidDataException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String file;
    private final int line;
    private final String path;
    private final String reason;

    /** Creates the exception. An unknown file or path is empty, and an unknown line is 0. */
    public InvalidDataException(String file, int line, String path, String reason) {
        super((file.isEmpty() ? "" : file + (line > 0 ? ":" + line : "") + ": ")
                + (path.isEmpty() ? "" : path + ": ")
                + reason);
        this.file = file;
        this.line = line;
        this.path = path;
        this.reason = reason;
    }

    /** Returns the file's name, or an empty string for an edit. */
    public String file() {
        return file;
    }

    /** Returns the line, counted from 1, or 0 for an edit or a binary file. */
    public int line() {
        return line;
    }

    /** Returns the path of what was refused, such as {@code hull/Health.max}, or an empty string for a whole file. */
    public String path() {
        return path;
    }

    /** Returns what is wrong. */
    public String reason() {
        return reason;
    }
}
