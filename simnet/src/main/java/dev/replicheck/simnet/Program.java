package dev.replicheck.simnet;

import java.io.Serializable;
import java.time.Duration;

/**
 * A JVM program that runs on a simulated host, as {@link Host#launch} started it.
 *
 * <p>Each boot of the host runs it as a new process, with its own static fields, threads and system properties.
 */
public interface Program {
    /**
     * Lets virtual time pass until the program has exited. After a crash, that is the process which the restart begins.
     *
     * @return the code given to {@code System.exit}; or else 0, or 1 if {@code main} threw
     * @throws AssertionError if the limit passes first, saying what each thread waits for
     */
    int awaitExit(Duration limit);

    /**
     * Lets virtual time pass until {@link #output()} contains a text.
     *
     * @throws AssertionError if the limit passes first
     */
    void awaitOutput(String text, Duration limit);

    /** What the program has written to {@code System.out} and {@code System.err}, in order, over all boots. */
    String output();

    /**
     * Makes each line that the program prints with this text in it a moment, which faults can be aimed at. The moment's
     * kind is the text, and its subject the host's name.
     *
     * @return this program
     */
    Program momentAt(String text);

    /** False once it has exited, and while its host is down. */
    boolean isRunning();

    /** Asks the program to stop, as {@code kill} does: it runs its shutdown hooks, and exits with code 143. */
    void terminate();

    /** The body of a program that is written as a lambda. It is serializable only so that its code can be found. */
    @FunctionalInterface
    interface Main extends Serializable {
        /** Runs on the main thread. */
        void run() throws Exception;
    }
}
