package dev.replicheck.runtime.internal.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The JSON form. It is written as a person would lay it out: what fits on a line stays on it. */
public final class Json {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private static final int LINE_WIDTH = 100;

    /** The slice, its sections and their entries always get a line per member, so that diffs stay small. */
    private static final int SPREAD_DEPTH = 3;

    private Json() {}

    public static Value read(String file, byte[] bytes) {
        try (JsonParser parser = JSON.createParser(TextFiles.decode(file, bytes))) {
            return read(parser, file, false);
        } catch (IOException e) {
            throw malformed(file, "JSON", e);
        }
    }

    /** Reads the tokens of JSON or of CBOR. */
    static Value read(JsonParser parser, String file, boolean binary) throws IOException {
        Tokens reader = new Tokens(parser, file, binary);
        if (parser.nextToken() == null) {
            throw new Origin(file, 0).refuse("", "the file is empty");
        }
        Value root = reader.value(reader.here(), 1);
        if (parser.nextToken() != null) {
            throw reader.here().refuse("", "more follows the end of the document");
        }
        return root;
    }

    static InvalidDataException malformed(String file, String format, IOException cause) {
        int line = 0;
        String detail = cause.getMessage();
        if (cause instanceof JsonProcessingException parsing) {
            JsonLocation location = parsing.getLocation();
            line = location == null ? 0 : Math.max(0, location.getLineNr());
            detail = parsing.getOriginalMessage()
                    .replaceAll("\\[Source: [^;]*; ([^]]*)]", "$1")
                    .replaceAll(": enable `JsonReadFeature.*", "");
        }
        return new Origin(file, line).refuse("", "not valid " + format + ": " + detail, cause);
    }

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

    private record Tokens(JsonParser parser, String file, boolean binary) {
        private Value value(Origin origin, int depth) throws IOException {
            if (depth > Value.MAX_DEPTH) {
                throw origin.refuse("", "values nest more than " + Value.MAX_DEPTH + " deep");
            }
            return switch (parser.currentToken()) {
                case START_OBJECT -> container(Value.Kind.OBJECT, JsonToken.END_OBJECT, origin, depth);
                case START_ARRAY -> container(Value.Kind.LIST, JsonToken.END_ARRAY, origin, depth);
                case VALUE_NULL -> Value.NULL.at(origin);
                case VALUE_STRING, VALUE_TRUE, VALUE_FALSE, VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                    new Value(Value.Kind.TEXT, text(), List.of(), origin);
                default -> throw origin.refuse("", "holds raw bytes, which no setting can have");
            };
        }

        private Value container(Value.Kind kind, JsonToken end, Origin origin, int depth) throws IOException {
            List<Value.Entry> entries = new ArrayList<>();
            while (next() != end) {
                Origin place = here();
                String name = "item";
                if (kind == Value.Kind.OBJECT) {
                    name = text();
                    next();
                }
                entries.add(new Value.Entry(name, value(place, depth + 1)));
            }
            return new Value(kind, "", entries, origin);
        }

        /** Returns the current name or scalar. Jackson's CBOR parser makes half a surrogate pair of some invalid UTF-8. */
        private String text() throws IOException {
            String text = parser.getText();
            if (binary && !StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
                throw here().refuse("", "holds text that is not valid UTF-8");
            }
            return text;
        }

        private JsonToken next() throws IOException {
            JsonToken token = parser.nextToken();
            if (token == null) {
                throw here().refuse("", "the file is cut short");
            }
            return token;
        }

        private Origin here() {
            return new Origin(file, binary ? 0 : parser.currentTokenLocation().getLineNr());
        }
    }
}
