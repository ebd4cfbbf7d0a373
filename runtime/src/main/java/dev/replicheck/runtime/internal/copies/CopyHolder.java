package dev.replicheck.runtime.internal.copies;

/** A worker or a client, whose copies can be looked at. */
public interface CopyHolder {
    Copies copies();
}
