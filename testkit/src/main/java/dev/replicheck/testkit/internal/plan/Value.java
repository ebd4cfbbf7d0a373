package dev.replicheck.testkit.internal.plan;

import java.util.List;

/** An argument as a plan stores it: immutable, comparable, and free of the run that made it. */
public sealed interface Value {
    /** A record's components or a list's elements. Other values have none. */
    default List<Value> parts() {
        return this instanceof Compound compound
                ? compound.components()
                : this instanceof Sequence sequence ? sequence.elements() : List.of();
    }

    /** How many values and characters it is made of, at all depths and with itself. */
    default int size() {
        int characters = this instanceof Scalar scalar && scalar.value() instanceof String text
                ? text.length()
                : this instanceof Bytes bytes ? bytes.hex().length() / 2 : 0;
        return 1 + characters + parts().stream().mapToInt(Value::size).sum();
    }

    /** A boxed primitive, {@code String}, {@code UUID} or {@code Duration}. */
    record Scalar(Object value) implements Value {}

    record Bytes(String hex) implements Value {}

    record Constant(String type, String name) implements Value {}

    /** A record, by its components in order. */
    record Compound(String type, List<Value> components) implements Value {}

    record Sequence(List<Value> elements) implements Value {}

    /** A live thing that each run makes anew, such as an entity or a host. */
    record Named(String kind, String name) implements Value {}

    /** A value that only a registered codec can read. */
    record Encoded(String type, String hex) implements Value {}
}
