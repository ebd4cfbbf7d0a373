package dev.replicheck.runtime.internal.document;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The binary form. */
public final class Cbor {
    private static final CBORFactory FACTORY = new CBORFactory();

    private Cbor() {}

    public static Value read(String file, byte[] bytes) {
        try (JsonParser parser = FACTORY.createParser(bytes)) {
            return Json.read(parser, file, true);
        } catch (IOException e) {
            throw Json.malformed(file, "CBOR", e);
        }
    }

    public static byte[] write(Value root) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            write(out, root);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void write(JsonGenerator out, Value value) throws IOException {
        String text = value.rawText();
        switch (value.kind()) {
            case NULL -> out.writeNull();
            case BOOLEAN -> out.writeBoolean(Boolean.parseBoolean(text));
            case INTEGER -> out.writeNumber(Long.parseLong(text));
            case FLOAT -> out.writeNumber(Float.parseFloat(text));
            case DOUBLE -> out.writeNumber(Double.parseDouble(text));
            case TEXT -> out.writeString(text);
            case LIST -> {
                out.writeStartArray();
                for (Value.Entry entry : value.entries()) {
                    write(out, entry.value());
                }
                out.writeEndArray();
            }
            case OBJECT, ELEMENT -> {
                out.writeStartObject();
                for (Value.Entry entry : value.entries()) {
                    out.writeFieldName(entry.name());
                    write(out, entry.value());
                }
                out.writeEndObject();
            }
        }
    }
}
