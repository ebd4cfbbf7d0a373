package dev.replicheck.specs.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.FieldInfo;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.reflect.Range;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.reflect.Settings;
import dev.replicheck.runtime.reflect.Validate;
import dev.replicheck.specs.entity.Parts.Arc;
import dev.replicheck.specs.entity.Parts.Everything;
import dev.replicheck.specs.entity.Parts.Health;
import dev.replicheck.specs.entity.Parts.Turret;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("E5")
class SettingsTest {
    @Test
    void aToolListsSettingsWithTheirMarkup() {
        assertThat(Settings.of(new Health()).list())
                .first()
                .isEqualTo(new FieldInfo("max", Integer.class, 100, "Hit points when new", true, 1, 1000));
        assertThat(Settings.of(new Turret()).list())
                .extracting(field -> field.path() + (field.editable() ? "" : " (read-only)"))
                .containsExactly(
                        "arc.from",
                        "arc.to",
                        "damage",
                        "guards",
                        "model (read-only)",
                        "muzzle.x",
                        "muzzle.y",
                        "muzzle.z");
    }

    @Test
    void aSettingCanDependOnAnotherForItsVisibility() {
        Settings settings = Settings.of(new Health());
        assertThat(settings.list()).extracting(FieldInfo::path).doesNotContain("rate");

        settings.set("regenerates", "true");
        settings.set("rate", "0.1");

        assertThat(settings.list()).extracting(FieldInfo::path).contains("rate");
        assertThat(settings.get("rate")).isEqualTo(0.1f);
    }

    @Test
    void aToolEditsARecordWholeOrByMember() {
        Turret turret = new Turret();

        Settings.of(turret).set("muzzle.x", 2);
        Settings.of(turret).set("arc", new Arc(90, 120));

        assertThat(turret.muzzle).isEqualTo(new Vec3(2, 0, 1));
        assertThat(turret.arc).isEqualTo(new Arc(90, 120));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            damage   | 101 | Turret.damage: must be from 1 to 100 but is 101
            damage   | 1.5 | Turret.damage: expected a whole number but found '1.5'
            muzzle.y | 11  | Turret.muzzle.y: must be from -10 to 10 but is 11
            muzzle.y | NaN | Turret.muzzle.y: expected a finite number but found 'NaN'
            muzzle   | 1   | Turret.muzzle: expected Vec3 but found String
            arc.from | 90  | Turret.arc: it must not end before it starts
            model    | mk2 | Turret.model: is read-only
            serial   | 7   | Turret.serial: is hidden
            damge    | 5   | Turret: unknown field 'damge'; did you mean 'damage'?
            """)
    void anInvalidEditIsRefusedWithItsPathAndChangesNothing(String path, String value, String message) {
        Turret turret = new Turret();

        assertThatThrownBy(() -> Settings.of(turret).set(path, value))
                .isInstanceOf(InvalidDataException.class)
                .hasMessage(message);

        assertThat(turret).usingRecursiveComparison().isEqualTo(new Turret());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            wheels | 3                     | must be even
            tiny   | 128                   | must be from -128 to 127 but is 128
            large  | 9223372036854775808   | must be from -9223372036854775808 to 9223372036854775807 but is 9223372036854775808
            single | 1e39                  | expected a finite number but found '1e39'
            label  | twenty-one characters | its length must be from 0 to 20 but is 21
            cargo  | fuel                  | unknown value 'fuel'; did you mean 'FUEL'?
            uuid   | 1-2-3-4-5             | expected a UUID but found '1-2-3-4-5'
            delay  | 5                     | expected a duration such as 250ms, 1.5s, 10m or 2h but found '5'
            """)
    void eachTypeSaysWhatItAccepts(String path, String value, String reason) {
        assertThatThrownBy(() -> Settings.of(new Everything()).set(path, value))
                .hasMessage("Everything." + path + ": " + reason);
    }

    @Test
    void valuesThatCodeHasSetCanBeValidated() {
        Everything everything = new Everything();
        everything.stock.put(Parts.Cargo.FUEL, 100);

        assertThatThrownBy(Settings.of(everything)::validate)
                .hasMessage("Everything.stock[0].value: must be from 0 to 99 but is 100");
    }

    @ParameterizedTest
    @MethodSource
    void wrongMarkupIsRefusedAtRegistration(Class<? extends Component> type, String message) {
        assertThatThrownBy(() -> ComponentTypes.of(type, Health.class)).hasMessageContaining(message);
    }

    @SuppressWarnings("UnusedVariable") // Settings are read by reflection.
    static Stream<Arguments> wrongMarkupIsRefusedAtRegistration() {
        class Frozen extends Component {
            @Setting
            final int size = 1;
        }
        class Opaque extends Component {
            @Setting
            Object thing;
        }
        class Unmarked extends Component {
            @Range(min = 0)
            int size;
        }
        class RangedText extends Component {
            @Setting
            @Range(min = 0)
            String name;
        }
        class Mismatched extends Component {
            @Setting
            @Validate(Parts.Even.class)
            String name;
        }
        class Reserved extends Component {
            @Setting
            int version;
        }
        record Tree(List<Tree> branches) {}
        class Forest extends Component {
            @Setting
            Tree tree;
        }
        @SavedAs("Health")
        class Impostor extends Component {}
        return Stream.of(
                Arguments.of(Frozen.class, "Frozen.size cannot be a setting: it is final"),
                Arguments.of(Opaque.class, "Opaque.thing cannot be a setting: files cannot hold a java.lang.Object"),
                Arguments.of(Unmarked.class, "its limits do nothing without @Setting"),
                Arguments.of(RangedText.class, "@Range needs a number"),
                Arguments.of(Mismatched.class, "Even does not validate a String"),
                Arguments.of(Reserved.class, "files use 'version' themselves"),
                Arguments.of(Forest.class, "Tree contains itself"),
                Arguments.of(Impostor.class, "are both saved as 'Health'"));
    }
}
