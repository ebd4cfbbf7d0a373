package dev.replicheck.specs.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes each of 30 payments ahead to a log, and goes on from there after a restart. It knows nothing of Replicheck. */
public final class Ledger {
    private static final Path LOG = Path.of("payments.log");

    private Ledger() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        try (FileChannel log = open()) {
            String saved = Files.readString(LOG);
            int end = 0;
            for (int payment = 1; payment <= 30; payment++) {
                String record = "pay " + payment + "\n";
                if (!saved.startsWith(record, end)) {
                    saved = "";
                    while (!append(log, end, record, !List.of(args).contains("--no-force"))) {
                        Thread.sleep(500);
                    }
                    System.out.println("paid " + payment);
                    Thread.sleep(300);
                }
                end += record.length();
            }
        }
    }

    private static FileChannel open() throws InterruptedException {
        while (true) {
            try {
                return FileChannel.open(LOG, CREATE, WRITE);
            } catch (IOException e) {
                System.out.println("trying again after " + e);
                Thread.sleep(500);
            }
        }
    }

    private static boolean append(FileChannel log, int end, String record, boolean force) {
        try {
            log.truncate(end).position(end);
            for (ByteBuffer bytes = UTF_8.encode(record); bytes.hasRemaining(); ) {
                log.write(bytes);
            }
            if (force) {
                log.force(false);
            }
            return true;
        } catch (IOException e) {
            System.out.println("trying again after " + e);
            return false;
        }
    }
}
