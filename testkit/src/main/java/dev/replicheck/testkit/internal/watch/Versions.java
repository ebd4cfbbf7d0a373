package dev.replicheck.testkit.internal.watch;

import dev.replicheck.testkit.check.Version;

/** What the watches need of versions beyond their public methods. */
final class Versions {
    /** Before every version. */
    static final Version NONE = new Version(0, 0, 0);

    private Versions() {}

    static Version later(Version one, Version other) {
        return one.isBefore(other) ? other : one;
    }
}
