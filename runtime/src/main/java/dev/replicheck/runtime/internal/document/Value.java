package dev.replicheck.runtime.internal.document;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.replicheck.runtime.reflect.InvalidDataException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An immutable node of a file, in any format. XML has no types, so readers say which shape they expect and every scalar
 * is read from its text: that is what makes the formats interchangeable. Equality ignores origins.
 */
public record Value(Kind kind, String rawText, List<Entry> entries, Origin origin) {
    /** The deepest nesting of a file. */
    public static final int MAX_DEPTH = 64;

    public static final Value NULL = new Value(Kind.NULL, "", List.of(), Origin.NONE);

    private static final String ITEM = "item";

    /** How a value is written. */
    public enum Kind {
        NULL,
        BOOLEAN,
        INTEGER,
        FLOAT,
        DOUBLE,
        TEXT,
        LIST,
        OBJECT,
        /** An XML element without attributes: a list, an object or, if it has no children, a scalar too. */
        ELEMENT
    }

    /** A child. In a list it is called {@code item}. */
    public record Entry(String name, Value value) {}

    public static Value of(String text) {
        return scalar(Kind.TEXT, text);
    }

    public static Value of(boolean value) {
        return scalar(Kind.BOOLEAN, Boolean.toString(value));
    }

    public static Value ofInteger(long value) {
        return scalar(Kind.INTEGER, Long.toString(value));
    }

    // Float.toString picks other digits before JDK 19, and the text goes into files and fingerprints. It has
    // no choice for a small number of eighths, which spares most games the loading of Jackson.
    public static Value ofFloat(float value) {
        boolean plain = value * 8 == (short) (value * 8);
        return scalar(Kind.FLOAT, plain ? Float.toString(value) : NumberOutput.toString(value, true));
    }

    public static Value ofDouble(double value) {
        return scalar(Kind.DOUBLE, NumberOutput.toString(value, true));
    }

    public static Value list(List<Value> items) {
        return new Value(
                Kind.LIST, "", items.stream().map(item -> new Entry(ITEM, item)).toList(), Origin.NONE);
    }

    public static Value object(Map<String, Value> members) {
        List<Entry> entries = new ArrayList<>();
        members.forEach((name, value) -> entries.add(new Entry(name, value)));
        return new Value(Kind.OBJECT, "", entries, Origin.NONE);
    }

    private static Value scalar(Kind kind, String text) {
        return new Value(kind, text, List.of(), Origin.NONE);
    }

    /** Returns this, with {@code place} as the origin of every part that has none. */
    public Value at(Origin place) {
        if (!origin.equals(Origin.NONE)) {
            return this;
        }
        List<Entry> placed = entries.stream()
                .map(entry -> new Entry(entry.name(), entry.value().at(place)))
                .toList();
        return new Value(kind, rawText, placed, place);
    }

    /** Returns the text of a scalar, or refuses anything else as not being {@code expected}. */
    public String text(String path, String expected) {
        if (isContainer() || kind == Kind.NULL) {
            throw mismatch(path, expected);
        }
        return rawText;
    }

    /** Returns whether this is null, or the blank text that stands for it in XML. */
    public boolean isNothing() {
        return !isContainer() && rawText.isBlank();
    }

    public List<Value> items(String path) {
        if (kind != Kind.LIST && !isElementWithoutText()) {
            throw mismatch(path, "a list");
        }
        for (Entry entry : entries) {
            if (!entry.name().equals(ITEM)) {
                throw entry.value().origin.refuse(path, "expected <" + ITEM + "> but found <" + entry.name() + ">");
            }
        }
        return entries.stream().map(Entry::value).toList();
    }

    /** Returns the members of an object in their order, in a new map. */
    public Map<String, Value> members(String path) {
        if (kind != Kind.OBJECT && !isElementWithoutText()) {
            throw mismatch(path, "named fields");
        }
        Map<String, Value> members = new LinkedHashMap<>();
        for (Entry entry : entries) {
            if (members.put(entry.name(), entry.value()) != null) {
                throw entry.value().origin.refuse(path, ErrorText.quote(entry.name()) + " appears twice");
            }
        }
        return members;
    }

    /** As {@link #members(String)}, refusing any name that is not {@code known}. */
    public Map<String, Value> members(String path, Collection<String> known) {
        Map<String, Value> members = members(path);
        members.forEach((name, value) -> {
            if (!known.contains(name)) {
                throw value.origin.refuse(path, ErrorText.unknown("field", name, known));
            }
        });
        return members;
    }

    /** Estimates the memory that reading this takes: one for each value, and for each 64 characters. */
    public long weight() {
        long weight = 1L + rawText.length() / 64;
        for (Entry entry : entries) {
            weight += entry.value().weight();
        }
        return weight;
    }

    boolean isContainer() {
        return kind == Kind.LIST || kind == Kind.OBJECT || !entries.isEmpty();
    }

    private boolean isElementWithoutText() {
        return kind == Kind.ELEMENT && rawText.isBlank();
    }

    private InvalidDataException mismatch(String path, String expected) {
        String found = switch (kind) {
            case NULL -> "null";
            case LIST -> "a list";
            default -> isContainer() ? "named fields" : ErrorText.quote(rawText);
        };
        return origin.refuse(path, "expected " + expected + " but found " + found);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Value that
                && kind == that.kind
                && rawText.equals(that.rawText)
                && entries.equals(that.entries);
    }

    @Override
    public int hashCode() {
        return 31 * rawText.hashCode() + entries.hashCode();
    }

    /** Returns this as JSON on one line. */
    @Override
    public String toString() {
        return kind == Kind.FLOAT ? rawText : Json.inline(this);
    }
}
