package dev.replicheck.ci.kills;

import java.io.IOException;

/** Something that can be killed, and started again. */
interface Victim {
    /** What it is counted as. */
    String kind();

    /** Begins to start it. */
    void start() throws IOException, InterruptedException;

    boolean isUp();

    /** Ends it with no chance to clean up, and waits until it has gone. */
    void kill() throws IOException, InterruptedException;
}
