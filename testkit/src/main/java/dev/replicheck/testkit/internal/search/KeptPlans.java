package dev.replicheck.testkit.internal.search;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.plan.PlanFile;
import dev.replicheck.testkit.internal.plan.PlanMismatch;
import dev.replicheck.testkit.internal.report.TestFiles;
import dev.replicheck.testkit.internal.report.TestId;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the plans among a test's resources, and those that a rename has left without a test. */
final class KeptPlans {
    private static final Path SOURCES = Path.of("src", "test", "resources", TestFiles.RESOURCES);

    private KeptPlans() {}

    static List<Path> of(TestId test) {
        ClassLoader loader = test.type().getClassLoader();
        URL own =
                loader.getResource(TestFiles.RESOURCES + "/" + test.anyVariant().folder());
        URL any = loader.getResource(TestFiles.RESOURCES);
        if (own == null && (any == null || !any.getProtocol().equals("file"))) {
            return List.of();
        }
        Path root = own == null
                ? pathOf(requireNonNull(any))
                : pathOf(own).resolve("../..").normalize();
        // A build leaves its copy of a resource that was moved or deleted, so its source counts where there is one.
        Path sources = SOURCES.toAbsolutePath();
        boolean isCopy = root.startsWith(Path.of("").toAbsolutePath()) && Files.isDirectory(sources);
        return in(isCopy ? sources : root, test);
    }

    /** Refuses plans that were probably this test's: of its class but no method, or of its method but no class. */
    static List<Path> in(Path root, TestId test) {
        Path own = root.resolve(test.anyVariant().folder());
        for (Path classFolder : list(root)) {
            for (Path folder : list(classFolder)) {
                boolean related = classFolder.equals(own.getParent()) || folder.endsWith(test.method());
                if (related && !folder.equals(own)) {
                    plansIn(folder).forEach(plan -> requireItsTest(plan, root, test));
                }
            }
        }
        return Stream.of(own, root.resolve(test.folder()))
                .distinct()
                .flatMap(folder -> plansIn(folder).stream())
                .toList();
    }

    private static void requireItsTest(Path plan, Path root, TestId test) {
        String owner = PlanFile.read(plan).test();
        if (!TestId.exists(owner)) {
            throw new PlanMismatch("No test runs " + plan + ", since there is no " + owner
                    + ". If that is now this test, move the plan to " + root.resolve(test.folder())
                    + " and change \"test\" in it. Otherwise delete it.");
        }
    }

    private static List<Path> plansIn(Path folder) {
        return list(folder).stream()
                .filter(file -> file.toString().endsWith(".json"))
                .toList();
    }

    private static List<Path> list(Path folder) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new PlanMismatch("Cannot list the saved plans in " + folder + ": " + e, e);
        }
    }

    private static Path pathOf(URL url) {
        if (!url.getProtocol().equals("file")) {
            throw new PlanMismatch(
                    "Cannot list the saved plans in " + url + ": they must be in a folder, not in a jar.");
        }
        try {
            return Path.of(url.toURI());
        } catch (URISyntaxException e) {
            throw new PlanMismatch("Cannot list the saved plans in " + url + ": " + e, e);
        }
    }
}
