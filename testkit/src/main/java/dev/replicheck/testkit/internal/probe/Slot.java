package dev.replicheck.testkit.internal.probe;

import dev.replicheck.runtime.internal.codec.Bytes;

/** The ledger's key for one entry of a map, or for a variable. */
record Slot(int field, Bytes key) {}
