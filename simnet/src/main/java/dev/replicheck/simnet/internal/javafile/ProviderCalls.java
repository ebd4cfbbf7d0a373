package dev.replicheck.simnet.internal.javafile;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.disk.FileTree;
import dev.replicheck.simnet.internal.program.SimProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of {@code java.nio.file} whose system calls differ from JDK to JDK, and which are replaced whole. */
public final class ProviderCalls {
    private static final String PROVIDER = "sun.nio.fs.UnixFileSystemProvider";
    private static final String VIEWS = "sun.nio.fs.UnixFileAttributeViews";

    private ProviderCalls() {}

    @Hook(value = PROVIDER + "#newDirectoryStream", optional = true)
    public static DirectoryStream<Path> list(Object provider, Path folder, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        if (!Files.readAttributes(folder, PosixFileAttributes.class).isDirectory()) {
            throw new NotDirectoryException(folder.toString());
        }
        return new Listing(folder, ProcessFiles.call(files -> files.list(PathCalls.nameOf(folder))), filter);
    }

    @Hook(value = PROVIDER + "#copy", optional = true)
    public static void copy(Object provider, Path from, Path to, CopyOption[] options) throws IOException {
        List<CopyOption> chosen = List.of(options);
        if (chosen.contains(StandardCopyOption.ATOMIC_MOVE)) {
            throw new UnsupportedOperationException("Unsupported copy option: " + StandardCopyOption.ATOMIC_MOVE);
        }
        LinkOption[] links = chosen.contains(NOFOLLOW_LINKS) ? new LinkOption[] {NOFOLLOW_LINKS} : new LinkOption[0];
        PosixFileAttributes source = Files.readAttributes(from, PosixFileAttributes.class, links);
        if (Files.exists(to, NOFOLLOW_LINKS)) {
            if (source.fileKey().equals(Files.getAttribute(to, "fileKey", NOFOLLOW_LINKS))) {
                return;
            }
            if (!chosen.contains(StandardCopyOption.REPLACE_EXISTING)) {
                throw new FileAlreadyExistsException(to.toString());
            }
            Files.delete(to);
        }
        if (source.isSymbolicLink()) {
            Files.createSymbolicLink(to, Files.readSymbolicLink(from));
            return;
        }
        if (source.isDirectory()) {
            Files.createDirectory(to);
        } else {
            try (InputStream in = Files.newInputStream(from)) {
                Files.copy(in, to);
            }
        }
        Files.setPosixFilePermissions(to, source.permissions());
        if (chosen.contains(StandardCopyOption.COPY_ATTRIBUTES)) {
            Files.setLastModifiedTime(to, source.lastModifiedTime());
        }
    }

    @Hook(value = PROVIDER + "#getFileStore", optional = true)
    public static FileStore storeOf(Object provider, Path path) throws IOException {
        path.getFileSystem().provider().checkAccess(path);
        return SimProcess.local("file store", DiskStore::new);
    }

    @Hook(value = VIEWS + "$Basic#setTimes", optional = true)
    public static void setTimes(
            BasicFileAttributeView view,
            @Nullable FileTime modified,
            @Nullable FileTime accessed,
            @Nullable FileTime created)
            throws IOException {
        view.readAttributes();
        ProcessFiles.run(files -> Files.getFileAttributeView(
                        UnixStructures.placeOf(view, files), BasicFileAttributeView.class, NOFOLLOW_LINKS)
                .setTimes(modified, accessed, null));
    }

    @Hook(value = VIEWS + "$Posix#setMode", optional = true)
    public static void setMode(BasicFileAttributeView view, int mode) throws IOException {
        view.readAttributes();
        ProcessFiles.run(files -> FileTree.setMode(UnixStructures.placeOf(view, files), mode));
    }

    /** Every file stays root's. */
    @Hook(value = VIEWS + "$Posix#setOwners", optional = true)
    public static void setOwners(BasicFileAttributeView view, int user, int group) throws IOException {
        view.readAttributes();
    }

    /** The names that a folder had when it was opened. */
    private static final class Listing implements DirectoryStream<Path> {
        private final Path folder;
        private final List<String> names;
        private final Filter<? super Path> filter;
        private boolean used;

        Listing(Path folder, List<String> names, Filter<? super Path> filter) {
            this.folder = folder;
            this.names = names;
            this.filter = filter;
        }

        @Override
        public Iterator<Path> iterator() {
            if (used) {
                throw new IllegalStateException("Directory stream is closed, or its iterator already obtained");
            }
            used = true;
            List<Path> accepted = new ArrayList<>();
            try {
                for (String name : names) {
                    if (filter.accept(folder.resolve(name))) {
                        accepted.add(folder.resolve(name));
                    }
                }
            } catch (IOException e) {
                throw new DirectoryIteratorException(e);
            }
            return List.copyOf(accepted).iterator();
        }

        @Override
        public void close() {
            used = true;
        }
    }
}
