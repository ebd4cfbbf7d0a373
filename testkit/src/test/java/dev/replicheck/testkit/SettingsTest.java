package dev.replicheck.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.testkit.internal.run.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            seed=xyz                | replicheck.seed is "xyz", but it accepts up to 16 hexadecimal digits.
            seeds=0                 | replicheck.seeds is "0", but it accepts a whole number from 1.
            seeds=9999999999        | replicheck.seeds is "9999999999", but it accepts a whole number from 1.
            budget=90               | replicheck.budget is "90", but it accepts a span such as 90s or 10m.
            budget=0s               | replicheck.budget is "0s", but it accepts
            shard=0/8               | replicheck.shard is "0/8", but it accepts a share such as 2/8
            threads=many            | replicheck.threads is "many", but it accepts a whole number from 1, or auto.
            search=smart            | replicheck.search is "smart", but it accepts one of aimed, guided, uniform, calm.
            ignore=I5,I99           | replicheck.ignore is "I5,I99", but it accepts all, or ids from I1 to I14
            Seed=1                  | replicheck.Seed is not a setting. After "replicheck." comes one of: seed, replay, seeds
            seed=1 replay=a         | Set replicheck.seed or replicheck.replay, not both
            series=random shard=1/2 | replicheck.shard needs a series that all shards share
            """)
    void aWrongSettingIsRefusedWithWhatItAccepts(String settings, String refusal) {
        assertThatThrownBy(() -> Settings.of(Searches.properties(settings))).hasMessageStartingWith(refusal);
    }

    @Test
    void blankValuesAreUnsetAndSpacesAreIgnored() {
        Settings settings = Settings.of(Map.of("replicheck.seed", "", "replicheck.budget", " 1.5m ", "other.key", "x"));

        assertThat(settings.has(Settings.SEED)).isFalse();
        assertThat(settings.find(Settings.BUDGET)).contains(90_000_000_000L);
    }

    @Test
    void theManualListsEverySetting() throws IOException {
        String manual = Files.readString(Path.of("../docs/settings.md"));

        assertThat(Settings.KEYS).allSatisfy(key -> assertThat(manual).contains("| `replicheck." + key.name() + "` |"));
    }
}
