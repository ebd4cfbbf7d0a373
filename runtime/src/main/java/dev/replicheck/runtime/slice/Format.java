package dev.replicheck.runtime.slice;

/** A form of slice file. Each holds the same content, and a file's extension says which it is. */
public enum Format {
    /** JSON, in which comments and trailing commas are allowed. */
    JSON(".json"),
    /** XML, without a DOCTYPE. */
    XML(".xml"),
    /** CBOR. */
    BINARY(".cbor");

    private final String extension;

    Format(String extension) {
        this.extension = extension;
    }

    /** Returns the extension, with its dot. */
    public String extension() {
        return extension;
    }
}
