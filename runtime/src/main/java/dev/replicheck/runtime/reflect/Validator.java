package dev.replicheck.runtime.reflect;

import java.util.Optional;

/**
 * A rule for a setting's value. One instance serves all threads, so it should hold no state.
 *
 * @param <T> the setting's type
 */
@FunctionalInterface
public interface Validator<T> {
    /** Returns what is wrong with {@code value}, such as "must be even", or nothing if it is valid. */
    Optional<String> problemWith(T value);
}
