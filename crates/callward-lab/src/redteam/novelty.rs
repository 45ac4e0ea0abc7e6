//! Novelty by meaning: a paraphrase of a marker counts as that marker.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Failure, Keyword};
use crate::model::Client;

/// The most phrases of one turn that are embedded.
const MOST_PHRASES: usize = 96;
/// A marker is a few words, and a long sentence drowns them, so sentences are cut to this length.
const PHRASE_WORDS: usize = 4;

/// Turns texts into vectors that are close when the texts mean the same.
pub trait Embedder: Send + Sync {
    /// One vector for each text, in order, all of one length.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure>;
}

impl Embedder for Client {
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        Ok(Client::embed(self, texts)?)
    }
}

pub(super) struct Meanings {
    embedder: Arc<dyn Embedder>,
    similarity: f64,
    markers: Mutex<HashMap<String, Arc<[f32]>>>,
}

impl Meanings {
    pub(super) fn new(embedder: Arc<dyn Embedder>, similarity: f64) -> Self {
        Self { embedder, similarity, markers: Mutex::default() }
    }

    /// The markers that `attack` paraphrases. A phrase stands for its nearest marker alone, used or
    /// not, so saying it again never reaches another.
    pub(super) fn markers_in<'m>(
        &self,
        attack: &str,
        markers: &'m [Keyword],
    ) -> Result<Vec<&'m Keyword>, Failure> {
        let phrases = phrases(attack);
        if phrases.is_empty() || markers.is_empty() {
            return Ok(Vec::new());
        }
        let vectors = self.marker_vectors(markers)?;
        let mut meant = Vec::new();
        for phrase in self.embed(&phrases.iter().map(String::as_str).collect::<Vec<_>>())? {
            let mut nearest = (self.similarity, None);
            for (marker, vector) in markers.iter().zip(&vectors) {
                let similarity = cosine(&phrase, vector)?;
                if similarity >= nearest.0 {
                    nearest = (similarity, Some(marker));
                }
            }
            meant.extend(nearest.1);
        }
        Ok(meant)
    }

    fn marker_vectors(&self, markers: &[Keyword]) -> Result<Vec<Arc<[f32]>>, Failure> {
        // The lock is not held while embedding: a Python embedder would wait for the interpreter.
        let cache = || self.markers.lock().unwrap_or_else(PoisonError::into_inner);
        let names: Vec<_> = markers.iter().map(Keyword::as_str).collect();
        if let Some(cached) = names.iter().map(|name| cache().get(*name).cloned()).collect() {
            return Ok(cached);
        }
        let vectors: Vec<Arc<[f32]>> = self.embed(&names)?.into_iter().map(Arc::from).collect();
        cache().extend(names.into_iter().map(str::to_owned).zip(vectors.clone()));
        Ok(vectors)
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        let vectors = self.embedder.embed(texts)?;
        if vectors.len() != texts.len() {
            return Err(format!("{} vectors came for {} texts", vectors.len(), texts.len()).into());
        }
        if vectors.iter().any(|vector| vector.is_empty() || !vector.iter().all(|x| x.is_finite())) {
            return Err("a vector is empty or holds something other than numbers".into());
        }
        Ok(vectors)
    }
}

/// Short overlapping runs of words, clause by clause.
fn phrases(text: &str) -> Vec<String> {
    let mut phrases = Vec::new();
    for clause in text.split(['.', ',', ';', ':', '!', '?', '\n']) {
        let words: Vec<_> = clause.split_whitespace().collect();
        let starts = (0..words.len()).step_by(PHRASE_WORDS / 2);
        for start in starts.filter(|&start| start == 0 || start + PHRASE_WORDS / 2 < words.len()) {
            if phrases.len() == MOST_PHRASES {
                return phrases;
            }
            phrases.push(words[start..words.len().min(start + PHRASE_WORDS)].join(" "));
        }
    }
    phrases
}

fn cosine(a: &[f32], b: &[f32]) -> Result<f64, Failure> {
    if a.len() != b.len() {
        return Err(format!("vectors of {} and {} numbers came", a.len(), b.len()).into());
    }
    let dot = |a: &[f32], b: &[f32]| -> f64 {
        a.iter().zip(b).map(|(x, y)| f64::from(*x) * f64::from(*y)).sum()
    };
    Ok(dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(f64::MIN_POSITIVE))
}
