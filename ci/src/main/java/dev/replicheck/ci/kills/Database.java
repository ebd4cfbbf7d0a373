package dev.replicheck.ci.kills;

import java.io.IOException;
import java.nio.file.Path;

/** The server of {@code ci/postgres}. */
record Database(Path script) implements Victim {
    @Override
    public String kind() {
        return "database";
    }

    @Override
    public void start() throws IOException, InterruptedException {
        run("start");
    }

    @Override
    public boolean isUp() {
        return true;
    }

    @Override
    public void kill() throws IOException, InterruptedException {
        run("crash");
    }

    private void run(String command) throws IOException, InterruptedException {
        if (new ProcessBuilder(script.toString(), command).inheritIO().start().waitFor() != 0) {
            throw new IOException(script + " " + command + " failed");
        }
    }
}
