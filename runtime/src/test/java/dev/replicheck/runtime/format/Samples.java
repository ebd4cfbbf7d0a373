package dev.replicheck.runtime.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the checked-in samples under {@code formats/}: a name and hexadecimal bytes on each line. */
final class Samples {
    private Samples() {}

    static Map<String, byte[]> read(String file) {
        try (InputStream in = Samples.class.getResourceAsStream("/formats/" + file)) {
            Map<String, byte[]> samples = new LinkedHashMap<>();
            new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> line.split(" +", 2))
                    .forEach(line -> samples.put(line[0], hex(line[1])));
            return samples;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }
}
