package dev.replicheck.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresUrlTest {
    @ParameterizedTest
    @ValueSource(strings = {"game", "//localhost/game", "//localhost:5432/", "//[::1]:5432,127.0.0.1/my-game.v2"})
    void aStoreIsNamedByItsPlaceAndSchemaAlone(String place) {
        String url = PostgresUrl.SCHEME + place;

        assertThat(PostgresUrl.parse(url + "?user=ann&password=a=b?c&sslpassword=d&currentSchema=eu"))
                .hasToString(url + "?currentSchema=eu");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://ann:hunter2@localhost/game",
                "jdbc:mysql://localhost/game?password=hunter2",
                "jdbc:postgresql://ann:hunter2@localhost/game",
                "jdbc:postgresql://ann:hunter2?@localhost/game",
                "jdbc:postgresql://localhost/game&password=hunter2",
                "jdbc:postgresql://localhost/game;password=hunter2",
                "jdbc:postgresql://localhost/game?user=ann;password=hunter2",
                "jdbc:postgresql://localhost/game?password=%hunter2",
                "jdbc:postgresql://localhost/too/deep?password=hunter2"
            })
    void aUrlOfAnotherFormIsRefusedWithoutBeingQuoted(String url) {
        assertThatThrownBy(() -> JdbcStore.open(url))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("jdbc:postgresql:")
                .hasMessageNotContaining("hu")
                .hasNoCause();
    }
}
