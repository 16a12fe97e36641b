package io.ringstore.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringstore.v1.Call;
import io.ringstore.v1.Result;
import io.ringstore.v1.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScanTest extends WithOperator {
  @Test
  void aScanStartsAtAPartitionsPlaceAndEndsAtItsLimit() {
    use(5, 3, SimCluster.NO_HEALING);
    fill(40);
    List<Long> all = scan(ScanRequest.newBuilder());
    ScanRequest.Builder fromTenth =
        ScanRequest.newBuilder().addFromPartitionKey(Calls.number(all.get(10)));

    assertThat(all).hasSize(40);
    assertThat(scan(fromTenth.clone())).isEqualTo(all.subList(10, 40));
    assertThat(scan(fromTenth.clone().setLimit(17))).isEqualTo(all.subList(10, 27));
    assertThat(
            IntStream.range(0, 8)
                .boxed()
                .flatMap(
                    split ->
                        scan(fromTenth.clone().setSplitCount(8).setSplitIndex(split)).stream()))
        .containsExactlyElementsOf(all.subList(10, 40));
    cluster.write(1, Calls.delete(all.get(10).intValue(), 0));
    assertThat(scan(fromTenth.setLimit(2))).isEqualTo(all.subList(11, 13));
  }

  private List<Long> scan(ScanRequest.Builder request) {
    List<Long> partitions = new ArrayList<>();
    request.setTable(SimCluster.TABLE).setPageSize(7);
    do {
      Result result = cluster.call(2, Call.newBuilder().setScan(request).build());
      assertThat(result.hasPage()).as("%s", result).isTrue();
      result.getPage().getRowsList().forEach(row -> partitions.add(row.getValues(0).getIntValue()));
      request.setPageToken(result.getPage().getNextPageToken());
    } while (!request.getPageToken().isEmpty());
    return partitions;
  }
}
