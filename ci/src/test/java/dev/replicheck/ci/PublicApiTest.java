package dev.replicheck.ci;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What users can name is listed in a file, so that nothing leaves it by accident, and nothing joins it by accident. */
class PublicApiTest {
    private static final Path LISTING = Path.of("src/test/resources/public-api.txt");
    private static final List<String> API = new ClassFileImporter()
            .importPaths("../simnet/target/classes", "../runtime/target/classes", "../testkit/target/classes").stream()
                    .filter(type -> !type.getPackageName().contains(".internal"))
                    .<Class<?>>map(JavaClass::reflect)
                    .filter(PublicApiTest::isVisible)
                    .flatMap(PublicApiTest::describe)
                    .map(line -> line.replaceAll("\\b(dev\\.replicheck|java\\.(lang|util|time)(\\.function)?)\\.", ""))
                    .sorted()
                    .toList();

    @Test
    void nothingThatWasReleasedIsGoneOrChanged() throws IOException {
        assertThat(Files.readAllLines(LISTING).stream().filter(line -> !API.contains(line)))
                .as("Programs that use these would no longer compile")
                .isEmpty();
    }

    @Test
    void whatIsNewIsListed() throws IOException {
        List<String> listed = Files.readAllLines(LISTING);
        Path current = Files.write(Path.of("target/public-api.txt"), API);

        assertThat(API.stream().filter(line -> !listed.contains(line)))
                .as("Hide these, or promise them for good by copying ci/%s to ci/%s", current, LISTING)
                .isEmpty();
    }

    @Test
    void noInternalTypeShows() {
        assertThat(API).isNotEmpty().noneMatch(line -> line.contains(".internal."));
    }

    private static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static Stream<String> describe(Class<?> type) {
        Stream<String> parents = Stream.concat(
                        Stream.<Type>ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> parent != Object.class && !(parent instanceof Class<?> raw && !isVisible(raw)))
                .map(parent -> "is a " + parent.getTypeName());
        // What a type inherits from a hidden class is its own, for all that users can tell.
        Method[] inherited = type.getSuperclass() == null || isVisible(type.getSuperclass())
                ? new Method[0]
                : type.getSuperclass().getDeclaredMethods();
        Stream<String> members = Stream.<Member[]>of(
                        type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods(), inherited)
                .flatMap(Arrays::stream)
                .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
                .filter(member -> !List.of("equals", "hashCode", "toString").contains(member.getName()))
                .map(member -> (member instanceof Field field
                                ? field.toGenericString()
                                : ((Executable) member).toGenericString())
                        .replace(member.getDeclaringClass().getName() + ".", "")
                        .replace("public ", ""))
                .distinct();
        return Stream.of(Stream.of(Modifier.toString(type.getModifiers())), parents, members)
                .flatMap(lines -> lines)
                .map(line -> type.getName() + ": " + line);
    }
}
