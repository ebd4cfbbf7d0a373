package dev.replicheck.runtime.format;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Jazzer's entry point, which {@code ci/fuzz} runs. The first byte picks a decoder, and the rest is its input. */
public final class DecoderFuzzer {
    private DecoderFuzzer() {}

    /** Loads the decoders, which would otherwise count against the first input's time. */
    public static void fuzzerInitialize() {
        Decoder.ALL.forEach(decoder -> decoder.validInputs().forEach(decoder::accepts));
    }

    public static void fuzzerTestOneInput(byte[] data) {
        if (data.length > 0) {
            Decoder.ALL
                    .get(Math.floorMod(data[0], Decoder.ALL.size()))
                    .accepts(Arrays.copyOfRange(data, 1, data.length));
        }
    }

    /** Writes every valid sample into the folder {@code args[0]}, for the fuzzer to start from. */
    public static void main(String[] args) throws IOException {
        Path corpus = Files.createDirectories(Path.of(args[0]));
        for (int decoder = 0; decoder < Decoder.ALL.size(); decoder++) {
            List<byte[]> inputs = Decoder.ALL.get(decoder).validInputs();
            for (int i = 0; i < inputs.size(); i++) {
                ByteArrayOutputStream data = new ByteArrayOutputStream();
                data.write(decoder);
                data.writeBytes(inputs.get(i));
                Files.write(corpus.resolve("sample-" + decoder + "-" + i), data.toByteArray());
            }
        }
    }
}
