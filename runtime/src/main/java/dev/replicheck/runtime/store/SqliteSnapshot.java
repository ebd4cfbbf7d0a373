package dev.replicheck.runtime.store;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;

/**
 * A private copy of a SQLite store that nobody has open, and that nobody can open while this lasts. Opening the file itself
 * would change it, since SQLite then takes in the log that a crash has left.
 */
final class SqliteSnapshot implements AutoCloseable {
    // SQLite's file format sets these bytes aside. Each connection to a store holds a shared lock on them.
    private static final long SHARED_LOCKS_AT = (1L << 30) + 2;
    private static final int SHARED_LOCKS = 510;

    private final Path original;
    private final FileChannel source;
    private final Path folder;

    private SqliteSnapshot(Path original, FileChannel source, Path folder) {
        this.original = original;
        this.source = source;
        this.folder = folder;
    }

    static SqliteSnapshot of(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException("there is no file " + file.toAbsolutePath());
        }
        if (Files.size(file) == 0) {
            throw new IOException(file + " is empty");
        }
        // Only the lock needs the right to write.
        FileChannel source =
                Files.isWritable(file) ? FileChannel.open(file, READ, WRITE) : FileChannel.open(file, READ);
        try {
            if (Files.isWritable(file) && source.tryLock(SHARED_LOCKS_AT, SHARED_LOCKS, false) == null) {
                throw new IOException(file + " is in use. Stop its cluster first, or later saves would be left behind");
            }
            return new SqliteSnapshot(file, source, Files.createTempDirectory("replicheck-copy"));
        } catch (IOException | RuntimeException e) {
            source.close();
            throw e;
        }
    }

    Connection open() throws IOException {
        Path copy = folder.resolve("store");
        Files.copy(Channels.newInputStream(source), copy);
        for (String suffix : List.of("-wal", "-journal")) {
            Path log = Path.of(original.toRealPath() + suffix);
            if (Files.exists(log)) {
                Files.copy(log, folder.resolve("store" + suffix));
            }
        }
        return SqliteFile.openCopy(copy, original);
    }

    @Override
    public void close() throws IOException {
        try (source;
                Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }
}
