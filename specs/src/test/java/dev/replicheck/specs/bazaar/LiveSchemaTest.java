package dev.replicheck.specs.bazaar;

import static dev.replicheck.testkit.check.BuildAssert.assertThatBuild;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The schema file was written when the first build went live. Every later one must be able to follow it. */
@Tag("D9")
class LiveSchemaTest {
    private static final Path LIVE = Path.of("src/test/resources/builds/bazaar.schema");

    @Test
    void bothBuildsCanFollowTheLiveOne() {
        assertThatBuild(Bazaar.online(new Accounts())).canFollow(LIVE);
        assertThatBuild(NextBuild.online(new Accounts())).canFollow(LIVE);
    }
}
