package dev.replicheck.runtime.slice;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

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

    /** Returns the format that a file's name ends in, in any case. */
    public static Optional<Format> ofFile(String name) {
        return Stream.of(values())
                .filter(format -> name.toLowerCase(Locale.ROOT).endsWith(format.extension))
                .findFirst();
    }

    /** Returns the extension, with its dot. */
    public String extension() {
        return extension;
    }
}
