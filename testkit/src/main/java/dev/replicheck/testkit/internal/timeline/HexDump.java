package dev.replicheck.testkit.internal.timeline;

import java.util.HexFormat;

/** The first bytes of a message that nothing decodes, in hex and as text. */
final class HexDump {
    private static final int ROW_BYTES = 16;
    private static final int MOST_BYTES = 128;

    private HexDump() {}

    static String of(byte[] bytes) {
        StringBuilder dump = new StringBuilder();
        for (int from = 0; from < Math.min(bytes.length, MOST_BYTES); from += ROW_BYTES) {
            int to = Math.min(from + ROW_BYTES, bytes.length);
            dump.append(HexFormat.ofDelimiter(" ").formatHex(bytes, from, to));
            dump.append("   ".repeat(ROW_BYTES - (to - from))).append("  ");
            for (int i = from; i < to; i++) {
                dump.append(bytes[i] >= ' ' && bytes[i] <= '~' ? (char) bytes[i] : '.');
            }
            dump.append('\n');
        }
        if (bytes.length > MOST_BYTES) {
            dump.append("and ").append(bytes.length - MOST_BYTES).append(" more bytes");
        }
        return dump.toString().stripTrailing();
    }
}
