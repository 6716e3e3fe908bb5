package domain;

import java.util.*;

/** A service over a repository. */
public class Lending {
  public record BookId(String value) {}

  public static class Book {
    private final BookId id;
    private int copies;
    private final Map<String, Integer> borrowers = new HashMap<>();

    Book(BookId id, int copies) {
      this.id = id;
      this.copies = copies;
    }

    void lend(String reader) {
      if (copies == 0)
        throw new IllegalStateException();
      copies--;
      borrowers.merge(reader, 1, Integer::sum);
    }
  }

  public interface BookRepository {
    Optional<Book> findById(BookId id);

    List<Book> findScarce();

    void save(Book book);

    void delete(Book book);

    long count();

    class Plain implements BookRepository, Iterable<Book> {
      private final Map<BookId, Book> books = new HashMap<>();

      public Optional<Book> findById(BookId id) {
        return Optional.ofNullable(books.get(id));
      }

      public List<Book> findScarce() {
        return books.values().stream().filter(book -> book.copies < 2).toList();
      }

      public void save(Book book) {
        books.put(book.id, book);
      }

      public void delete(Book book) {
        books.remove(book.id);
      }

      public long count() {
        return books.size();
      }

      public Iterator<Book> iterator() {
        return books.values().iterator();
      }
    }
  }

  private final BookRepository books;
  private int loans;

  public Lending(BookRepository books) {
    this.books = books;
  }

  public void acquire(String code, int copies) {
    if (copies > 0 && books.count() < 2)
      books.save(new Book(new BookId(code), copies));
  }

  public void lend(BookId id, String reader) {
    Book book = books.findById(id).orElseThrow();
    book.lend(reader);
    books.save(book);
    loans++;
  }

  public void move(BookId from, BookId to) {
    Book source = books.findById(from).get();
    source.copies--;
    books.findById(to).get().copies += 1;
  }

  public void restock() {
    for (Book book : books.findScarce()) book.copies += 2;
  }

  public void discard(BookId id) {
    books.findById(id).filter(book -> book.borrowers.isEmpty()).ifPresent(books::delete);
  }
}
