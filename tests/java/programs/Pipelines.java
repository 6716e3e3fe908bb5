import java.util.*;
import java.util.stream.*;

class Pipelines extends Show {
  record Sale(String shop, String item, int count, double price) {}

  public static void main(String[] args) {
    List<Sale> sales = List.of(new Sale("north", "tea", 3, 2.5), new Sale("south", "tea", 1, 2.75),
        new Sale("north", "rice", 10, 0.1), new Sale("east", "miso", 2, 4));
    show(sales.stream().collect(Collectors.groupingBy(Sale::shop, TreeMap::new, Collectors.summingInt(Sale::count))));
    show(sales.stream().collect(
        Collectors.partitioningBy(s -> s.count > 2, Collectors.mapping(Sale::item, Collectors.toSet()))));
    show(sales.stream().mapToDouble(s -> s.count * s.price).summaryStatistics());
    show(sales.stream()
            .sorted(Comparator.comparing(Sale::item).reversed())
            .map(Sale::shop)
            .distinct()
            .collect(Collectors.joining("/")));
    fails(() -> sales.stream().collect(Collectors.toMap(Sale::item, Sale::count)));
    show(Stream.iterate(1L, n -> n * 3).takeWhile(n -> n < 500).skip(1).reduce(Long::sum));
    show(IntStream.rangeClosed(1, 4).flatMap(n -> IntStream.range(0, n)).boxed().toList(), LongStream.of().average());
    show(Stream.of("a", "bb").<Character>mapMulti((s, out) -> out.accept(s.charAt(0))).peek(Show::show).findFirst());
    show(Stream.concat(Stream.of(1), Stream.ofNullable(null)).iterator().next(),
        Stream.generate(() -> 1).limit(3).count());
    Stream<Integer> used = Stream.of(1);
    used.close();
    fails(used::count);
    show(Optional.of(4).filter(n -> n > 2).map(n -> n + "!").or(Optional::empty).orElseThrow());
  }
}
