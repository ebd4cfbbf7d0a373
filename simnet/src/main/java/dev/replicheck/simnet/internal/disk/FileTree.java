package dev.replicheck.simnet.internal.disk;

import static dev.replicheck.simnet.internal.disk.DiskError.Errno.EACCES;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.EEXIST;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.EINVAL;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.EISDIR;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.ELOOP;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.ENOENT;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.ENOSPC;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.ENOTDIR;
import static dev.replicheck.simnet.internal.disk.DiskError.Errno.ENOTEMPTY;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.replicheck.simnet.internal.scheduler.Machine;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A disk's files and folders, with the meanings and errors of the POSIX calls. Its paths come from {@link #locate}. */
public final class FileTree {
    public static final long CAPACITY = 1L << 30;
    public static final int BLOCK = 4_096;

    /** Holds the files whose deletion a crash could undo. Programs do not see it. */
    private static final String LIMBO = "/.unforced";

    private static final int MOST_LINKS = 40;

    /** From the highest bit of a mode to the lowest. */
    private static final List<PosixFilePermission> PERMISSIONS = List.of(PosixFilePermission.values());

    private final FileSystem jimfs;
    private final BooleanSupplier full;
    private final UnforcedNames unforcedNames = new UnforcedNames();
    private final Map<Integer, DiskFile> files = new TreeMap<>();

    FileTree(Machine machine, BooleanSupplier full) throws IOException {
        this.full = full;
        jimfs = Jimfs.newFileSystem(Configuration.unix().toBuilder()
                .setWorkingDirectory(SimDisk.WORKING_DIRECTORY)
                .setAttributeViews("basic", "owner", "posix", "unix")
                .setBlockSize(BLOCK)
                .setMaxSize(CAPACITY)
                .setMaxCacheSize(0)
                .setFileTimeSource(() -> FileTime.from(machine.host().calendar()))
                .build());
        Files.createDirectory(path(LIMBO));
    }

    public Path path(String path) {
        return jimfs.getPath(path);
    }

    /** The one path of a name, whose folder exists. With {@code follow}, the name is not that of a symbolic link. */
    public Path locate(String name, boolean follow) throws IOException {
        Path path = path(name).toAbsolutePath();
        for (int links = 0; links < MOST_LINKS; links++) {
            Path parent = path.getParent();
            if (parent == null || path.endsWith(".") || path.endsWith("..")) {
                return folder(path);
            }
            path = folder(parent).resolve(path.getFileName());
            if (!follow || !Files.isSymbolicLink(path)) {
                return path;
            }
            path = path.resolveSibling(Files.readSymbolicLink(path));
        }
        throw new DiskError(ELOOP);
    }

    private static Path folder(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            return path.toRealPath();
        }
        Path above = path;
        while (above != null && !Files.exists(above)) {
            above = above.getParent();
        }
        throw new DiskError(above == null || Files.isDirectory(above) ? ENOENT : ENOTDIR);
    }

    public static BasicFileAttributes attributes(Path path) throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
        } catch (NoSuchFileException e) {
            throw new DiskError(ENOENT);
        }
    }

    public static int inodeOf(Path path) throws IOException {
        return (Integer) attributes(path).fileKey();
    }

    public static int modeOf(Path path) throws IOException {
        int mode = 0;
        for (PosixFilePermission permission : Files.getPosixFilePermissions(path, NOFOLLOW_LINKS)) {
            mode |= 0400 >> PERMISSIONS.indexOf(permission);
        }
        return mode;
    }

    public static void setMode(Path path, int mode) throws IOException {
        Set<PosixFilePermission> permissions = EnumSet.allOf(PosixFilePermission.class);
        permissions.removeIf(permission -> (mode & 0400 >> PERMISSIONS.indexOf(permission)) == 0);
        Files.setAttribute(path, "posix:permissions", permissions, NOFOLLOW_LINKS);
    }

    /** How many names a file has, not counting those in limbo. */
    public int linksOf(Path path) throws IOException {
        int links = (Integer) Files.getAttribute(path, "unix:nlink", NOFOLLOW_LINKS);
        if (links > 1 && !attributes(path).isDirectory()) {
            for (String name : list(path(LIMBO))) {
                links -= inodeOf(path(LIMBO).resolve(name)) == inodeOf(path) ? 1 : 0;
            }
        }
        return links;
    }

    public List<String> list(Path folder) throws IOException {
        if (!attributes(folder).isDirectory()) {
            throw new DiskError(ENOTDIR);
        }
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries =
                Files.newDirectoryStream(folder, it -> !it.toString().equals(LIMBO))) {
            entries.forEach(entry -> names.add(String.valueOf(entry.getFileName())));
        }
        return names;
    }

    public void createFile(Path path, int mode) throws IOException {
        setMode(Files.createFile(vacant(path)), mode & 0755);
        created(path);
    }

    public void createFolder(Path path, int mode) throws IOException {
        setMode(Files.createDirectory(vacant(path)), mode & 0755);
        created(path);
    }

    public void createSymbolicLink(Path path, String target) throws IOException {
        setMode(Files.createSymbolicLink(vacant(path), path(target)), 0777);
        created(path);
    }

    public void link(Path existing, Path path) throws IOException {
        if (!attributes(existing).isRegularFile()) {
            throw new DiskError(EACCES);
        }
        Files.createLink(vacant(path), existing);
        unforcedNames.add(null, path, null, List.of(folderOf(path)));
    }

    private Path vacant(Path path) throws DiskError {
        if (Files.exists(path, NOFOLLOW_LINKS)) {
            throw new DiskError(EEXIST);
        }
        if (full.getAsBoolean()) {
            throw new DiskError(ENOSPC);
        }
        return path;
    }

    /** Forcing a new file also saves its first name, as on ext4, XFS and Btrfs. */
    private void created(Path path) throws IOException {
        unforcedNames.add(null, path, null, List.of(folderOf(path), inodeOf(path)));
    }

    public void delete(Path path, boolean folder) throws IOException {
        unforcedNames.add(path, null, displace(path, folder), List.of(folderOf(path)));
    }

    public void rename(Path from, Path to) throws IOException {
        boolean replaces = Files.exists(to, NOFOLLOW_LINKS);
        int inode = inodeOf(from);
        if (replaces && inodeOf(to) == inode) {
            return;
        }
        if (to.startsWith(from)) {
            throw new DiskError(EINVAL);
        }
        Path displaced = replaces ? displace(to, attributes(from).isDirectory()) : null;
        Files.move(from, to);
        unforcedNames.add(from, to, displaced, List.of(folderOf(from), folderOf(to)));
        DiskFile file = files.get(inode);
        if (file != null) {
            file.name = to.toString();
        }
    }

    private Path displace(Path path, boolean folder) throws IOException {
        if (attributes(path).isDirectory() != folder) {
            throw new DiskError(folder ? ENOTDIR : EISDIR);
        }
        if (folder && (path.getParent() == null || !list(path).isEmpty())) {
            throw new DiskError(ENOTEMPTY);
        }
        return Files.move(path, path(LIMBO + "/" + unforcedNames.mark()));
    }

    private static int folderOf(Path path) throws IOException {
        return inodeOf(path.resolveSibling("."));
    }

    /** The caller must {@link #close} it. */
    public DiskFile open(Path path) throws IOException {
        DiskFile file = files.get(inodeOf(path));
        if (file == null) {
            FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
            file = new DiskFile(new FileContents(channel), path.toString());
            files.put(inodeOf(path), file);
        }
        return share(file);
    }

    /** Adds a user, who must {@link #close} it too. */
    public DiskFile share(DiskFile file) {
        file.users++;
        return file;
    }

    public void close(DiskFile file) throws IOException {
        if (--file.users == 0 && file.unforced.isEmpty()) {
            files.values().remove(file);
            file.bytes.channel().close();
        }
    }

    long freeBytes() throws IOException {
        return jimfs.getFileStores().iterator().next().getUsableSpace();
    }

    /** Begins a force. The result ends it, and saves only what was there when it began. */
    SimDisk.Step beginForce(int inode) {
        DiskFile file = files.get(inode);
        long names = unforcedNames.mark();
        long bytes = file == null ? 0 : file.unforced.mark();
        return () -> {
            unforcedNames.force(inode, names);
            if (file != null) {
                file.unforced.force(bytes);
            }
        };
    }

    void collectStores() throws IOException {
        for (DiskFile file : files.values()) {
            file.collectStores(0, Long.MAX_VALUE);
        }
    }

    /** Forces everything, which frees the space of deleted files. */
    void writeBack() throws IOException {
        unforcedNames.forceAll();
        for (DiskFile file : List.copyOf(files.values())) {
            file.unforced.force(file.unforced.mark());
            close(share(file));
        }
    }

    void crash(Machine machine) throws IOException {
        for (DiskFile file : files.values()) {
            if (!file.unforced.isEmpty()) {
                file.unforced.crash(new CrashNoise(machine, "the unforced file " + file.name), file.name);
            }
        }
        unforcedNames.crash(machine);
        writeBack();
    }

    /** Null unless the path is one. */
    public @Nullable String targetOfLink(Path path) throws IOException {
        return attributes(path).isSymbolicLink() ? Files.readSymbolicLink(path).toString() : null;
    }
}
