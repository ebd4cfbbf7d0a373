package dev.replicheck.runtime.reflect;

/** Upgrades a component's saved settings and fields, in records and in every file format alike. One instance serves all threads. */
@FunctionalInterface
public interface Converter {
    /**
     * Changes {@code fields} from version {@code from} to the next. It is called once for each step up to the current
     * version. Any field may be absent, since files leave out defaults and an override holds only what it changes.
     */
    void upgrade(int from, SavedFields fields);
}
