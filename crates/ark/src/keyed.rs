//! Serializes maps as lists of objects, because JSON keys can only be strings.

macro_rules! as_list {
    ($module:ident: $key:ident => $(#[$option:meta])* $value:ident) => {
        pub(crate) mod $module {
            use serde::{Deserialize, Deserializer, Serialize, Serializer};

            #[derive(Serialize, Deserialize)]
            struct Entry<K, V> {
                $key: K,
                $(#[$option])*
                $value: V,
            }

            pub(crate) fn serialize<'a, K: Serialize + 'a, V: Serialize + 'a, S: Serializer>(
                map: impl IntoIterator<Item = (&'a K, &'a V)>,
                serializer: S,
            ) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(map.into_iter().map(|($key, $value)| Entry { $key, $value }))
            }

            pub(crate) fn deserialize<'de, M, K, V, D>(deserializer: D) -> Result<M, D::Error>
            where
                M: FromIterator<(K, V)> + IntoIterator<Item = (K, V)>,
                K: Deserialize<'de>,
                V: Deserialize<'de>,
                D: Deserializer<'de>,
            {
                let entries = Vec::<Entry<K, V>>::deserialize(deserializer)?;
                Ok(entries.into_iter().map(|entry| (entry.$key, entry.$value)).collect())
            }
        }
    };
}

as_list!(by_id: id => #[serde(flatten)] fields);
as_list!(names: id => name);
as_list!(paths: id => path);
as_list!(types: key => r#type);
