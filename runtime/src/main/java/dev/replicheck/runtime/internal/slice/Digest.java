package dev.replicheck.runtime.internal.slice;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Hashes a sequence of texts, so that no two sequences give the hash the same bytes. */
final class Digest {
    private final MessageDigest sha256;

    Digest() {
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    Digest add(String text) {
        sha256.update((text.length() + ":" + text).getBytes(StandardCharsets.UTF_8));
        return this;
    }

    long finish() {
        return ByteBuffer.wrap(sha256.digest()).getLong();
    }
}
