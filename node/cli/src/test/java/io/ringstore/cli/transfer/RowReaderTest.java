package io.ringstore.cli.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.ringstore.cli.shell.UsageException;
import io.ringstore.cli.text.ValueText;
import io.ringstore.model.schema.TableSchema;
import io.ringstore.v1.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowReaderTest {
  private static final TableSchema TABLE =
      Tables.of(List.of("id:int", "temp_max:double", "city:text"));
  private static final String HEADER = "id,temp_max,city\n";

  private final List<String> notes = new ArrayList<>();

  private List<String> read(byte[] file, String... options) throws IOException {
    return Tables.read(TABLE, file, notes::add, options).stream()
        .map(row -> row.stream().map(RowReaderTest::show).collect(joining("|")))
        .toList();
  }

  private List<String> read(String file, String... options) throws IOException {
    return read(file.getBytes(UTF_8), options);
  }

  private static String show(Value value) {
    return value == null ? "(unset)" : value.hasNullValue() ? "(null)" : ValueText.format(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,temp_max,city\n1,-2.5,Oslo\n2,3,\"Rome, IT\"",
        "\ufeffid,temp_max,city\r\n1,-2.5,Oslo\r\n2,3,\"Rome, IT\"\r\n",
        "id,temp_max,city\r1,-2.5,Oslo\r2,3,\"Rome, IT\"\r",
        "sep=;\nid;temp_max;city\n1;-2,5;Oslo\n2;3;Rome, IT\n;;\n",
        "id\ttemp_max\tcity\n1\t-2.5\tOslo\n\n  \n2\t3\tRome, IT\n",
        "\"ID\";\"Temp Max\";\"City \"\n\"1\";\"-2.5\";\"Oslo\"\n\"2\";\"3\";\"Rome, IT\"\n",
        "\"Cities\" of 5' 3\"\ncity,all\n\nid, temp_max, city\n1, -2.5, Oslo \n2, 3, \"Rome, IT\"\n",
        "city,temp_max,id,\nOslo,-2.5,1,\n\"Rome, IT\",3,2,\n",
        "id,temp_max,city\n1,-2.5,Oslo,\n2,3,\"Rome, IT\",\n",
        ",id,temp_max,city,note\n0,1,-2.5,Oslo,x\n1,2,3,\"Rome, IT\",y\n",
        "{\"id\":1,\"temp_max\":-2.5,\"city\":\"Oslo\"}\r\n\r\n"
            + "{\"City\":\"Rome, IT\",\"id\":\"2\",\"temp_max\":3,\"more\":{\"id\":[9]}}",
        """
        \ufeff[
         {
          "id": 1, "temp_max": -2.5, "city": "Oslo"},
         {"id": 2, "temp_max": 3e0, "city": "Rome, IT"}
        ]
        """
      })
  void readsFilesAsPeopleSaveThem(String file) throws IOException {
    assertThat(read(file)).containsExactly("1|-2.5|Oslo", "2|3.0|Rome, IT");
  }

  static Stream<Arguments> badFiles() {
    return Stream.of(
        arguments("1,2,Oslo\n", "found no header that names the columns id, temp_max, city"),
        arguments(
            "temp_max,city\n", "line 1: the header \"temp_max,city\" lacks the key column id"),
        arguments("id,city,CITY,temp_max\n", "line 1, column city: the header names it twice"),
        arguments("id,temp_max,town\n", "no column \"town\"; rename it to one of city, or pass"),
        arguments("Title\n" + HEADER + "1,2,\"a\nb\"\n\n2,warm,c\n", "line 6, column temp_max"),
        arguments(HEADER + "1,n/a,Oslo\n", "pass --null 'n/a'"),
        arguments(HEADER + "1,\"1,234\",Oslo\n", "line 2, column temp_max: \"1,234\" is ambiguous"),
        arguments(HEADER + "1,2,Rome, IT\n", "line 2: the header names 3 fields, but"),
        arguments(HEADER + "1,2,Oslo\n2,3,5,\n", "line 3: the header names 3 fields, but"),
        arguments(HEADER + "1,2,Oslo\n2,3", "line 3: the header names 3 fields, but"),
        arguments(HEADER + "1,2,\"Oslo\n2,3,Rome\n", "line 2, column city: Unclosed quoted field"),
        arguments(HEADER + "1,2,\"Os\"lo\n", "line 2, column city: Unexpected character"),
        arguments("{\"id\":1}\n{\"id\":1.5}", "line 2, column id: \"1.5\" is not a whole number"),
        arguments("{\"id\":1}\n{\"id\":2,\"city\":\"Os", "line 2: the JSON ends too soon"),
        arguments("{\"id\":1}\n{\"id\" 2}", "line 2: not JSON at position"),
        arguments("{\"id\":1}\n\n7", "line 3: a row is a JSON object"),
        arguments("{\"id\":1,\"ID\":2}", "line 1, column id: the row names it twice"),
        arguments("{\"id\":1,\"town\":\"Oslo\"}", "line 1: k.t has no column \"town\""));
  }

  @ParameterizedTest
  @MethodSource("badFiles")
  void saysWhereAFileIsWrong(String file, String message) {
    assertThatThrownBy(() -> read(file))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message);
  }

  @Test
  void nullUnsetAndEmptyTextAreThreeThings() throws IOException {
    assertThat(read("id,city\n1,\n2,\"\"\n3,null\n4,NA\n5,\"NA\"\n", "--null=NA"))
        .containsExactly(
            "1|(unset)|(null)", "2|(unset)|", "3|(unset)|null", "4|(unset)|(null)", "5|(unset)|NA");
    assertThat(read("{\"id\":1,\"city\":null}{\"id\":2,\"city\":\"\",\"temp_max\":\"\"}"))
        .containsExactly("1|(unset)|(null)", "2|(null)|");
  }

  @Test
  void textFromCqlshStaysAsItWasInCassandra() throws IOException {
    String file = "id,city\r\n1, '=1 \r\n2,\"a\\n\"\"b\"\"\"\r\n\r\n3,\r\n4,NA\r\n";
    assertThat(read(file, "--cqlsh", "--null=NA"))
        .containsExactly("1|(unset)| '=1 ", "2|(unset)|a\n\"b\"", "3|(unset)|", "4|(unset)|(null)");
    assertThat(read("id,city\n3,\n", "--cqlsh")).containsExactly("3|(unset)|(null)");
  }

  @Test
  void saysWhatItLeavesOutOrChanges() throws IOException {
    read("Report\nid,temp_max,city,note\n1,2, Oslo,x\n");
    assertThat(String.join(" ", notes)).contains("line 2", "\"note\"", "--keep-spaces");
  }

  @Test
  void optionsTurnEachChangeOff() throws IOException {
    String file = "id:town:city\n1:x:'=1 \n";
    assertThat(read(file, "--delimiter=:", "--ignore-unknown-columns"))
        .containsExactly("1|(unset)|=1");
    assertThat(
            read(
                file,
                "--delimiter=:",
                "--ignore-unknown-columns",
                "--keep-spaces",
                "--no-formula-guard"))
        .containsExactly("1|(unset)|'=1 ");
  }

  @Test
  void bytesOutsideTheEncodingAreAnErrorOnTheirOwnLine() throws IOException {
    String csv = HEADER + "1,2,Oslo\n".repeat(40_000) + "2,3,Malm\u00f6\n";
    assertThatThrownBy(() -> read(csv.getBytes(ISO_8859_1)))
        .hasMessageContainingAll("line 40002, column city", "not UTF-8", "--encoding");
    assertThat(read(csv.getBytes(ISO_8859_1), "--encoding=windows-1252"))
        .endsWith("2|3.0|Malm\u00f6");
    assertThatThrownBy(() -> read("{\"id\":1,\"city\":\"Malm\u00f6\"}".getBytes(ISO_8859_1)))
        .hasMessageContainingAll("line 1, column city", "--encoding");
    byte[] utf16 = (HEADER + "1,2,\ud83d\udffe\ufffd").getBytes(UTF_16);
    assertThatThrownBy(() -> read(utf16)).hasMessageContaining("--encoding");
    assertThat(read(utf16, "--encoding=utf-16")).containsExactly("1|2.0|\ud83d\udffe\ufffd");
  }

  @Test
  void noBytesAreAnEmptyTableButNotACsvFile() throws IOException {
    assertThat(read("")).isEmpty();
    assertThat(read(HEADER)).isEmpty();
    assertThatThrownBy(() -> read("", "--format=csv")).hasMessageContaining("empty");
  }
}
