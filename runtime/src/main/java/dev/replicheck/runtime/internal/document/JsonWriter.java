package dev.replicheck.runtime.internal.document;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;

/** Lays JSON out as a person would: what fits on a line stays on it. */
public final class JsonWriter {
    private static final int LINE_WIDTH = 100;
    /** The slice, its sections and their entries always get a line per member, so that diffs stay small. */
    private static final int SPREAD_DEPTH = 3;

    private JsonWriter() {}

    public static byte[] write(Value root) {
        StringBuilder out = new StringBuilder();
        append(out, root, 0, 0);
        return out.append('\n').toString().getBytes(StandardCharsets.UTF_8);
    }

    static String inline(Value value) {
        if (!value.isContainer()) {
            return switch (value.kind()) {
                case NULL -> "null";
                case TEXT, ELEMENT -> quote(value.rawText());
                default -> value.rawText();
            };
        }
        boolean list = value.kind() == Value.Kind.LIST;
        return value.entries().stream()
                .map(entry -> label(value, entry) + inline(entry.value()))
                .collect(Collectors.joining(", ", list ? "[" : "{", list ? "]" : "}"));
    }

    private static void append(StringBuilder out, Value value, int depth, int column) {
        if (value.entries().isEmpty() || (depth >= SPREAD_DEPTH && fits(value, column))) {
            out.append(inline(value));
            return;
        }
        boolean list = value.kind() == Value.Kind.LIST;
        String separator = list ? "[\n" : "{\n";
        for (Value.Entry entry : value.entries()) {
            String lead = "  ".repeat(depth + 1) + label(value, entry);
            out.append(separator).append(lead);
            append(out, entry.value(), depth + 1, lead.length());
            separator = ",\n";
        }
        out.append('\n').append("  ".repeat(depth)).append(list ? ']' : '}');
    }

    private static boolean fits(Value value, int column) {
        return value.weight() < LINE_WIDTH && column + inline(value).length() < LINE_WIDTH;
    }

    private static String label(Value parent, Value.Entry entry) {
        return parent.kind() == Value.Kind.LIST ? "" : quote(entry.name()) + ": ";
    }

    private static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
