package dev.replicheck.runtime.internal.reflect;

import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.reflect.Converter;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.reflect.Version;

/** A component class's version, and the way up to it from older ones. */
public record Versions(int current, Converter converter) {
    private static final NumberType NUMBER = new NumberType(Integer.class, new Bounds(1, Double.POSITIVE_INFINITY));

    static Versions of(Class<?> type) {
        Version version = type.getAnnotation(Version.class);
        if (version == null) {
            return new Versions(1, (from, fields) -> {});
        }
        if (version.value() < 1) {
            throw new IllegalArgumentException("The @Version of " + type.getSimpleName() + " must be at least 1");
        }
        return new Versions(version.value(), Instances.create(version.converter()));
    }

    /** Reads a version number. */
    public static int number(Value value, String path) {
        return (Integer) NUMBER.read(value, path, Refs.BY_ID);
    }

    /** Brings saved settings up to the current version. */
    public void upgrade(SavedComponent saved) {
        if (saved.version() > current) {
            throw saved.refuse(
                    "saved at version " + saved.version() + ", but this build reads only up to version " + current);
        }
        for (int from = saved.version(); from < current; from++) {
            try {
                converter.upgrade(from, saved);
            } catch (InvalidDataException e) {
                throw e;
            } catch (RuntimeException e) {
                InvalidDataException refusal = saved.refuse("converting from version " + from + " failed: " + e);
                refusal.initCause(e);
                throw refusal;
            }
        }
    }
}
