package dev.replicheck.runtime.internal.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads JSON, or CBOR through {@link Cbor}, from Jackson's tokens. */
public final class TokenReader {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private final JsonParser parser;
    private final String file;
    private final boolean binary;

    private TokenReader(JsonParser parser, String file, boolean binary) {
        this.parser = parser;
        this.file = file;
        this.binary = binary;
    }

    public static Value readJson(String file, byte[] bytes) {
        try (JsonParser parser = JSON.createParser(TextFiles.decode(file, bytes))) {
            return read(parser, file, false);
        } catch (IOException e) {
            throw malformed(file, "JSON", e);
        }
    }

    static Value read(JsonParser parser, String file, boolean binary) throws IOException {
        TokenReader reader = new TokenReader(parser, file, binary);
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

    private Value value(Origin origin, int depth) throws IOException {
        if (depth > Value.MAX_DEPTH) {
            throw origin.refuse("", "values nest more than " + Value.MAX_DEPTH + " deep");
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> container(Value.Kind.OBJECT, JsonToken.END_OBJECT, origin, depth);
            case START_ARRAY -> container(Value.Kind.LIST, JsonToken.END_ARRAY, origin, depth);
            case VALUE_NULL -> Value.NULL.at(origin);
            case VALUE_STRING, VALUE_TRUE, VALUE_FALSE, VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                new Value(Value.Kind.TEXT, parser.getText(), List.of(), origin);
            default -> throw origin.refuse("", "holds raw bytes, which no setting can have");
        };
    }

    private Value container(Value.Kind kind, JsonToken end, Origin origin, int depth) throws IOException {
        List<Value.Entry> entries = new ArrayList<>();
        while (next() != end) {
            Origin place = here();
            String name = "item";
            if (kind == Value.Kind.OBJECT) {
                name = parser.currentName();
                next();
            }
            entries.add(new Value.Entry(name, value(place, depth + 1)));
        }
        return new Value(kind, "", entries, origin);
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
