package dev.replicheck.testkit.internal.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;

/** Values as JSON. Ints, strings, booleans and lists are bare; any other is an object whose first key is its type. */
final class ValueJson {

    private ValueJson() {}

    static void writeAll(JsonGenerator json, List<Value> values) throws IOException {
        json.writeStartArray();
        for (Value value : values) {
            if (value instanceof Value.Sequence sequence) {
                writeAll(json, sequence.elements());
            } else if (value instanceof Value.Scalar scalar && isBare(scalar.value())) {
                json.writeObject(scalar.value());
            } else {
                json.writeStartObject();
                writeFields(json, value);
                json.writeEndObject();
            }
        }
        json.writeEndArray();
    }

    private static boolean isBare(Object scalar) {
        return scalar instanceof String || scalar instanceof Integer || scalar instanceof Boolean;
    }

    private static void writeFields(JsonGenerator json, Value value) throws IOException {
        if (value instanceof Value.Scalar scalar) {
            Object boxed = scalar.value();
            json.writeStringField(requireNonNull(ScalarType.of(boxed)).tag, boxed.toString());
        } else if (value instanceof Value.Bytes bytes) {
            json.writeStringField("bytes", bytes.hex());
        } else if (value instanceof Value.Constant constant) {
            json.writeStringField("enum", constant.type());
            json.writeStringField("name", constant.name());
        } else if (value instanceof Value.Compound compound) {
            json.writeStringField("record", compound.type());
            json.writeFieldName("of");
            writeAll(json, compound.components());
        } else if (value instanceof Value.Named named) {
            json.writeStringField("named", named.name());
            json.writeStringField("kind", named.kind());
        } else if (value instanceof Value.Encoded encoded) {
            json.writeStringField("encoded", encoded.type());
            json.writeStringField("hex", encoded.hex());
        }
    }

    static List<Value> readAll(JsonNode array) {
        if (!array.isArray()) {
            throw new IllegalArgumentException("expected a list but found " + array);
        }
        List<Value> values = new ArrayList<>();
        array.forEach(element -> values.add(read(element)));
        return List.copyOf(values);
    }

    private static Value read(JsonNode node) {
        if (node.isTextual()) {
            return new Value.Scalar(node.textValue());
        }
        if (node.isInt()) {
            return new Value.Scalar(node.intValue());
        }
        if (node.isBoolean()) {
            return new Value.Scalar(node.booleanValue());
        }
        if (node.isArray()) {
            return new Value.Sequence(readAll(node));
        }
        if (node.has("bytes")) {
            return new Value.Bytes(hex(node, "bytes"));
        }
        if (node.has("enum")) {
            return new Value.Constant(text(node, "enum"), text(node, "name"));
        }
        if (node.has("record")) {
            return new Value.Compound(text(node, "record"), readAll(node.path("of")));
        }
        if (node.has("named")) {
            return new Value.Named(text(node, "kind"), text(node, "named"));
        }
        if (node.has("encoded")) {
            return new Value.Encoded(text(node, "encoded"), hex(node, "hex"));
        }
        for (ScalarType type : ScalarType.values()) {
            if (node.has(type.tag)) {
                return new Value.Scalar(type.read.apply(text(node, type.tag)));
            }
        }
        throw new IllegalArgumentException(node + " is not a value that a plan can hold");
    }

    static String text(JsonNode parent, String name) {
        return field(parent, name, JsonNode::isTextual, "text").textValue();
    }

    static JsonNode field(JsonNode parent, String name, Predicate<JsonNode> fits, String expected) {
        if (!fits.test(parent.path(name))) {
            throw new IllegalArgumentException("\"" + name + "\" is missing or is not " + expected);
        }
        return parent.path(name);
    }

    private static String hex(JsonNode node, String field) {
        return HexFormat.of().formatHex(HexFormat.of().parseHex(text(node, field)));
    }
}
