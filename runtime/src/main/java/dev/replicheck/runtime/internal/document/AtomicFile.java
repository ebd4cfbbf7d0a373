package dev.replicheck.runtime.internal.document;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;

/** Replaces a file in one step, so that a reader or a crash sees the old contents or the new. */
public final class AtomicFile {
    private AtomicFile() {}

    /** What a file is to hold. */
    public interface Contents {
        void writeTo(OutputStream out) throws IOException;
    }

    public static void write(Path file, Contents contents) throws IOException {
        // Through a symbolic link, replace what it points at.
        Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        Files.createDirectories(requireNonNull(target.getParent()));
        Path draft = createDraft(target);
        try {
            try (OutputStream out = Files.newOutputStream(draft)) {
                contents.writeTo(out);
            }
            try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            PosixFileAttributeView posix = Files.getFileAttributeView(target, PosixFileAttributeView.class);
            if (posix != null && Files.exists(target)) {
                Files.setPosixFilePermissions(draft, posix.readAttributes().permissions());
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | RuntimeException e) {
            Files.deleteIfExists(draft);
            throw e;
        }
    }

    public static void write(Path file, byte[] bytes) throws IOException {
        write(file, out -> out.write(bytes));
    }

    /** Is {@link #write} for callers whose own users have no checked exception to catch. */
    public static void save(Path file, byte[] bytes) {
        try {
            write(file, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot save " + file + ": " + e, e);
        }
    }

    // Files.createTempFile would leave a new file readable by its owner alone.
    private static Path createDraft(Path target) throws IOException {
        for (int attempt = 0; ; attempt++) {
            try {
                return Files.createFile(target.resolveSibling("." + target.getFileName() + "." + attempt + ".tmp"));
            } catch (FileAlreadyExistsException taken) {
                // Another save is under way, or one crashed: try the next name.
            }
        }
    }
}
