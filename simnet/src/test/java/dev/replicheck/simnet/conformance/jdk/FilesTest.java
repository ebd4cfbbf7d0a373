package dev.replicheck.simnet.conformance.jdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

@OutsideSimulation("the cases use files, for real or as a program")
class FilesTest extends JdkConformance {
    private Path folder;

    private Path path(String name) throws IOException {
        if (folder == null) {
            folder = Files.createTempDirectory("conformance").toRealPath();
            own(() -> {
                try (Stream<Path> all = Files.walk(folder)) {
                    for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(path);
                    }
                }
            });
        }
        return folder.resolve(name);
    }

    private Path written(String name, String text) throws IOException {
        return Files.writeString(path(name), text);
    }

    @Test
    void streamsWriteAppendSkipAndRead() throws IOException {
        File file = path("a").toFile();
        try (FileOutputStream out = new FileOutputStream(file)) {
            out.write('a');
            out.write("-bcd-".getBytes(UTF_8), 1, 3);
            out.getFD().sync();
        }
        try (FileWriter writer = new FileWriter(file, UTF_8, true)) {
            writer.write("é");
        }
        FileInputStream in = new FileInputStream(file);
        assertThat(in.available()).isEqualTo(6);
        assertThat(in.read()).isEqualTo('a');
        assertThat(in.skip(2)).isEqualTo(2);
        assertThat(in.getChannel().position()).isEqualTo(3);
        assertThat(in.readAllBytes()).asString(UTF_8).isEqualTo("dé");
        assertThat(in.read()).isEqualTo(-1);
        in.close();
        assertThatThrownBy(in::read).hasMessage("Stream Closed");
        assertThat(own(new FileReader(file, UTF_8)).read(new char[9])).isEqualTo(5);
        new FileOutputStream(file).close();
        assertThat(file.length()).isZero();
    }

    @Test
    void aRandomAccessFileSeeksGrowsAndShrinks() throws IOException {
        RandomAccessFile file = own(new RandomAccessFile(path("a").toFile(), "rwd"));
        file.seek(4);
        file.writeInt(7);
        file.writeBytes("ab");
        assertThat(file.length()).isEqualTo(10);
        file.seek(0);
        assertThat(file.readLong()).isEqualTo(7);
        file.setLength(3);
        assertThat(file.getFilePointer()).isEqualTo(3);
        file.setLength(12);
        assertThat(Files.readAllBytes(path("a"))).isEqualTo(new byte[12]);
        RandomAccessFile reader = own(new RandomAccessFile(path("a").toFile(), "r"));
        assertThatThrownBy(() -> reader.write(1)).hasMessage("Bad file descriptor");
    }

    @Test
    void fileAnswersWithBooleans() throws IOException {
        File deep = path("a/b").toFile();
        File file = new File(deep, "c");
        assertThat(List.of(deep.mkdir(), deep.mkdirs(), deep.mkdirs())).containsExactly(false, true, false);
        assertThat(List.of(file.createNewFile(), file.createNewFile())).containsExactly(true, false);
        assertThat(List.of(file.isFile(), file.isDirectory(), file.canRead(), file.canExecute(), deep.delete()))
                .containsExactly(true, false, true, false, false);
        assertThat(file.setExecutable(true) && file.canExecute()).isTrue();
        assertThat(file.setLastModified(5_000) ? file.lastModified() : 0).isEqualTo(5_000);
        assertThat(file.list()).isNull();
        assertThat(file.getUsableSpace()).isPositive();
        assertThat(deep.renameTo(path("d").toFile())).isTrue();
        assertThat(path("d").toFile().list()).containsExactly("c");
        assertThat(new File(deep, "../x/../../d/./c").getCanonicalPath())
                .isEqualTo(path("d/c").toString());
        assertThat(File.createTempFile("abc", ".x", path("d").toFile()).delete())
                .isTrue();
        assertThat(new File("x").getAbsolutePath())
                .isEqualTo(Path.of("x").toAbsolutePath().toString())
                .isEqualTo(System.getProperty("user.dir") + "/x");
    }

    @Test
    void errorsHaveTheirTypesAndWords() throws IOException {
        Path file = written("a", "");
        Path full = Files.createDirectories(path("d/e")).getParent();
        assertThatThrownBy(() -> new FileInputStream(path("no").toFile()))
                .isInstanceOf(FileNotFoundException.class)
                .hasMessage(path("no") + " (No such file or directory)");
        assertThatThrownBy(() -> new FileInputStream(full.toFile())).hasMessage(full + " (Is a directory)");
        assertThatThrownBy(() -> new FileOutputStream(file + "/x")).hasMessage(file + "/x (Not a directory)");
        assertThatThrownBy(() -> written("no/x", "")).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> Files.size(path("no"))).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> Files.createFile(file)).isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> Files.createDirectories(file)).isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> Files.move(full, file)).isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> Files.delete(full)).isInstanceOf(DirectoryNotEmptyException.class);
        assertThatThrownBy(() -> Files.list(file)).isInstanceOf(NotDirectoryException.class);
        assertThatThrownBy(() -> Files.readAllBytes(full)).hasMessageContaining("Is a directory");
        assertThatThrownBy(() -> Files.move(file, full, ATOMIC_MOVE)).hasMessageEndingWith("Is a directory");
        assertThatThrownBy(() -> Files.move(full, path("d/e/f"))).hasMessageEndingWith("Invalid argument");
        assertThat(Files.deleteIfExists(path("no")) || Files.isReadable(path("no")))
                .isFalse();
    }

    @Test
    void anOpenFileOutlivesItsName() throws IOException {
        FileChannel old = own(FileChannel.open(written("a", "old"), READ, WRITE));
        Files.move(written("b", "new"), path("a"), ATOMIC_MOVE);
        own(FileChannel.open(path(""))).force(true);
        old.write(bytes("er"), 3);
        ByteBuffer read = ByteBuffer.allocate(9);
        old.read(read);
        assertThat(text(read)).isEqualTo("older");
        assertThat(Files.readString(path("a"))).isEqualTo("new");
        FileChannel.open(path("c"), CREATE_NEW, WRITE, DELETE_ON_CLOSE).close();
        try (Stream<Path> left = Files.list(path(""))) {
            assertThat(left).containsExactly(path("a"));
        }
    }

    @Test
    void channelsGatherScatterTruncateAndTransfer() throws IOException {
        FileChannel channel = own(FileChannel.open(path("a"), CREATE, READ, WRITE, DSYNC));
        assertThat(channel.write(new ByteBuffer[] {bytes("ab"), bytes("cdef")})).isEqualTo(6);
        assertThat(channel.truncate(5).position()).isEqualTo(5);
        own(FileChannel.open(path("a"), APPEND)).write(bytes("z"));
        ByteBuffer[] parts = {ByteBuffer.allocate(1), ByteBuffer.allocateDirect(9)};
        assertThat(channel.position(0).read(parts)).isEqualTo(6);
        assertThat(text(parts[1])).isEqualTo("bcdez");
        assertThat(channel.read(ByteBuffer.allocate(1))).isEqualTo(-1);

        channel.write(bytes("!"), 50_000);
        FileChannel copy = own(FileChannel.open(path("b"), CREATE, WRITE));
        assertThat(channel.transferTo(0, 25_000, copy)).isEqualTo(25_000);
        assertThat(copy.transferFrom(channel.position(25_000), 25_000, 99_999)).isEqualTo(25_001);
        assertThat(Files.mismatch(path("a"), path("b"))).isEqualTo(-1);
    }

    @Test
    void anInterruptClosesAChannelButNotAStream() throws IOException {
        FileChannel channel = FileChannel.open(written("a", ""), WRITE);
        FileOutputStream stream = own(new FileOutputStream(path("a").toFile()));
        Thread.currentThread().interrupt();
        stream.write('x');
        assertThatThrownBy(() -> channel.write(bytes("y"))).isInstanceOf(ClosedByInterruptException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(Files.readString(path("a"))).isEqualTo("x");
    }

    @Test
    void linksCopiesAndAttributes() throws IOException {
        Path file = written("a", "text");
        Path link = Files.createSymbolicLink(path("soft"), Path.of("a"));
        assertThat(link.toRealPath()).isEqualTo(file);
        assertThat(Files.readSymbolicLink(link)).hasToString("a");
        assertThat(Files.isRegularFile(link, NOFOLLOW_LINKS)).isFalse();
        assertThat(Files.isSameFile(Files.createLink(path("hard"), file), link)).isTrue();
        Files.delete(path("hard"));
        assertThat(Files.getAttribute(file, "unix:nlink")).isEqualTo(1);

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        Files.setLastModifiedTime(file, FileTime.fromMillis(7_000));
        Path copy = Files.copy(link, written("b", ""), REPLACE_EXISTING, COPY_ATTRIBUTES);
        assertThat(Files.readString(copy)).isEqualTo("text");
        assertThat(Files.getLastModifiedTime(copy).toMillis()).isEqualTo(7_000);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)))
                .isEqualTo("rw-r-----");
        assertThat(Files.getFileStore(copy).getUsableSpace()).isPositive();
        assertThat(Path.of(path("").toUri())).isEqualTo(path(""));
    }

    @Test
    void aProcessMayNotLockARangeTwice() throws IOException {
        FileLock lock = own(FileChannel.open(written("a", ""), WRITE)).lock();
        FileChannel other = own(FileChannel.open(path("a"), WRITE));
        assertThatThrownBy(other::tryLock).isInstanceOf(OverlappingFileLockException.class);
        lock.release();
        assertThat(other.tryLock().isValid()).isTrue();
    }

    @Test
    void mappingsAndChannelsSeeEachOthersWrites() throws IOException {
        FileChannel channel = own(FileChannel.open(written("a", "abc"), READ, WRITE));
        MappedByteBuffer whole = channel.map(MapMode.READ_WRITE, 0, 9_000);
        MappedByteBuffer part = channel.map(MapMode.READ_ONLY, 5_000, 10);
        channel.map(MapMode.PRIVATE, 0, 3).put(0, (byte) '-');
        whole.put(1, (byte) 'B').put(5_001, (byte) 7);
        channel.write(bytes("C"), 2);
        assertThat(part.load().get(1)).isEqualTo((byte) 7);
        assertThat(whole.get(2)).isEqualTo((byte) 'C');
        assertThat(Files.readString(path("a"))).startsWith("aBC").hasSize(9_000);
        whole.force();
    }

    @Test
    void anAsynchronousChannelWritesAndReads() throws Exception {
        AsynchronousFileChannel channel = own(AsynchronousFileChannel.open(path("a"), CREATE, READ, WRITE));
        assertThat(channel.lock().get().isValid()).isTrue();
        assertThat(channel.write(bytes("abc"), 0).get()).isEqualTo(3);
        channel.force(false);
        ByteBuffer read = ByteBuffer.allocate(9);
        channel.read(read, 1).get();
        assertThat(text(read)).isEqualTo("bc");
    }

    @Test
    void anArchiveCanBeWrittenAndRead() throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(path("a.zip")))) {
            out.putNextEntry(new ZipEntry("entry"));
            out.write(7);
        }
        ZipFile zip = new ZipFile(path("a.zip").toFile());
        assertThat(zip.getInputStream(zip.getEntry("entry")).read()).isEqualTo(7);
    }

    @Test
    void theClassPathTheJdkAndDevicesCanBeRead() throws Exception {
        Path own = Path.of(FilesTest.class.getResource("FilesTest.class").toURI());
        assertThat(Files.readAllBytes(Files.copy(own, path("a")))).startsWith(0xCA, 0xFE);
        assertThat(own.getParent().toFile().list()).contains("FilesTest.class");
        try (InputStream inAJar = Test.class.getResourceAsStream("Test.class")) {
            assertThat(inAJar.read()).isEqualTo(0xCA);
        }
        assertThat(Files.readString(Path.of(System.getProperty("java.home"), "release")))
                .contains("JAVA_VERSION");
        assertThat(own(new FileInputStream("/dev/urandom")).readNBytes(4)).hasSize(4);
        Files.writeString(Path.of("/dev/null"), "nothing");
    }
}
