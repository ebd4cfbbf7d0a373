package dev.replicheck.runtime.reflect;

import java.util.List;
import java.util.Optional;

/** A component's settings as an older file holds them, or its plain settings and {@code @Persist} fields in an older record. A path is a name, or names joined by dots inside a record. */
public interface SavedFields {
    /** Returns the value at {@code path}, read as any type that a setting can have other than an entity reference. */
    <T> Optional<T> get(String path, Class<T> type);

    /** Returns the list at {@code path}. */
    <T> Optional<List<T>> getList(String path, Class<T> itemType);

    /** Sets the value at {@code path}, to anything that a setting can hold other than an entity reference. */
    void set(String path, Object value);

    /** Moves a value of any type, with its marks that force or prevent an override, if it is there. */
    void rename(String from, String to);

    /** Removes a value and its marks, if it is there. */
    void remove(String path);
}
