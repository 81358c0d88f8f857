import { useWords } from "../i18n/words";
import { Icon } from "../ui/Icon";

const RATINGS = [1, 2, 3, 4, 5];

export function StarsField(props: { value: number | null; onChange(rating: number): void }) {
  const t = useWords();
  return (
    <fieldset class="stars">
      <legend>{t.rating}</legend>
      {RATINGS.map((rating) => (
        <label key={rating} data-lit={rating <= (props.value ?? 0)}>
          <input
            type="radio"
            name="rating"
            aria-label={t.stars(rating)}
            checked={rating === props.value}
            onChange={() => props.onChange(rating)}
          />
          <Icon name="star" />
        </label>
      ))}
    </fieldset>
  );
}

export function Stars({ value }: { value: number }) {
  return (
    <span class="stars" role="img" aria-label={useWords().stars(value)}>
      {RATINGS.map((rating) => (
        <span key={rating} data-lit={rating <= value}>
          <Icon name="star" />
        </span>
      ))}
    </span>
  );
}
