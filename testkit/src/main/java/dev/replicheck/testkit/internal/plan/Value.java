package dev.replicheck.testkit.internal.plan;

import java.util.List;

/** An argument as a plan stores it: immutable, comparable, and free of the run that made it. */
public sealed interface Value {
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
