package dev.replicheck.simnet;

import java.nio.file.Path;
import java.time.Duration;

/**
 * The disk on which a host's {@linkplain Host#launch programs} keep their files. It outlives a crash, but what they had
 * not forced may then be lost or torn.
 */
public interface Disk {
    /** The kind of the moment at which a program begins to force a file or a folder. Its subject is the host's name. */
    String FORCE = "disk force";

    /**
     * A place on this disk, for the test to use with {@link java.nio.file.Files}. A relative one starts from the
     * programs' working directory, {@code /app}. What the test writes counts as forced, and no fault hinders it.
     */
    Path path(String path);

    /** Leaves no space, so that programs can neither create a file nor make one longer. */
    void fill();

    /** Ends {@link #fill()}. */
    void free();

    /** Makes each write and each force take this much longer. Zero ends this. */
    void slow(Duration delay);
}
