package dev.replicheck.testkit.internal.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Values as JSON. Ints, strings, booleans and lists are bare; any other is an object whose first key is its type. */
final class ValueJson {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private ValueJson() {}

    static ArrayNode write(List<Value> values) {
        ArrayNode array = JSON.arrayNode();
        values.forEach(value -> array.add(write(value)));
        return array;
    }

    private static JsonNode write(Value value) {
        ObjectNode object = JSON.objectNode();
        if (value instanceof Value.Scalar scalar) {
            ScalarType type = requireNonNull(ScalarType.of(scalar.value()));
            return switch (type) {
                case STRING -> JSON.textNode((String) scalar.value());
                case INT -> JSON.numberNode((Integer) scalar.value());
                case BOOLEAN -> JSON.booleanNode((Boolean) scalar.value());
                default -> object.put(type.tag, scalar.value().toString());
            };
        }
        if (value instanceof Value.Bytes bytes) {
            return object.put("bytes", bytes.hex());
        }
        if (value instanceof Value.Constant constant) {
            return object.put("enum", constant.type()).put("name", constant.name());
        }
        if (value instanceof Value.Compound compound) {
            return object.put("record", compound.type()).set("of", write(compound.components()));
        }
        if (value instanceof Value.Named named) {
            return object.put("named", named.name()).put("kind", named.kind());
        }
        if (value instanceof Value.Encoded encoded) {
            return object.put("encoded", encoded.type()).put("hex", encoded.hex());
        }
        return write(((Value.Sequence) value).elements());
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

    static String text(JsonNode node, String field) {
        if (!node.path(field).isTextual()) {
            throw new IllegalArgumentException("\"" + field + "\" is missing or is not text");
        }
        return node.path(field).textValue();
    }

    private static String hex(JsonNode node, String field) {
        return HexFormat.of().formatHex(HexFormat.of().parseHex(text(node, field)));
    }
}
