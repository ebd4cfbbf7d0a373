package dev.replicheck.testkit.history;

import static dev.replicheck.testkit.internal.history.Content.text;

/** What the built-in map does to the value of one key. */
record MapAccess<K, V>(K key, RegisterAccess<V> access) implements MapOp<K, V> {
    @Override
    public String toString() {
        String value = text(access.value());
        return switch (access.kind()) {
            case READ -> "get(" + text(key) + ")";
            case WRITE ->
                access.value() == null ? "remove(" + text(key) + ")" : "put(" + text(key) + ", " + value + ")";
            case COMPARE_AND_SET -> "compareAndSet(" + text(key) + ", " + text(access.expected()) + ", " + value + ")";
        };
    }
}
