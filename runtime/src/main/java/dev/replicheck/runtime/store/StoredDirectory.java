package dev.replicheck.runtime.store;

import java.util.Map;

/**
 * The coordinator's directory, as it was when a term began.
 *
 * @param term higher than that of every earlier opening
 * @param rows every row, by key
 */
public record StoredDirectory(long term, Map<String, byte[]> rows) {}
