package dev.replicheck.runtime.internal.slice;

import dev.replicheck.runtime.slice.SliceLibrary;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a library's files are. */
public interface Shelf {
    /** Returns a file's bytes, or null if there is no such file. It reads at most one byte more than a file may have. */
    byte @Nullable [] read(String file) throws IOException;

    /** Says where this looks, to follow "no such slice". */
    String describe();

    /** The files below a folder. */
    record Folder(Path root) implements Shelf {
        @Override
        public byte @Nullable [] read(String file) throws IOException {
            try (InputStream in = Files.newInputStream(root.resolve(file))) {
                return in.readNBytes(SliceLibrary.MAX_FILE_BYTES + 1);
            } catch (NoSuchFileException absent) {
                return null;
            }
        }

        @Override
        public String describe() {
            return "in " + root;
        }
    }

    /** The resources beside a class. */
    record Resources(Class<?> neighbour) implements Shelf {
        @Override
        public byte @Nullable [] read(String file) throws IOException {
            try (InputStream in = neighbour.getResourceAsStream(file)) {
                return in == null ? null : in.readNBytes(SliceLibrary.MAX_FILE_BYTES + 1);
            }
        }

        @Override
        public String describe() {
            return "among the resources in " + neighbour.getPackageName().replace('.', '/');
        }
    }

    /** Texts in memory. */
    record Texts(Map<String, String> files) implements Shelf {
        @Override
        public byte @Nullable [] read(String file) {
            String text = files.get(file);
            return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public String describe() {
            return "among " + files.keySet();
        }
    }
}
